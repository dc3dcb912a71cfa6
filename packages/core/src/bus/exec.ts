import { type RequestOf, runRelayed } from "@quorate/sdk/internal";
import type { NatsConnection } from "nats";
import type { Queries } from "../api/queries.ts";
import { serveStream } from "./client-stream.ts";

/** Starts the command, and returns. Its output and then its result follow on the client's stream. */
export async function startExec(
  connection: NatsConnection,
  queries: Queries,
  { name, node, argv, stream: id }: RequestOf<"machine.exec">,
): Promise<void> {
  const exec = await queries.machine(name, node);
  serveStream(connection, id, ["stdin"], (stream) =>
    runRelayed(stream, (streams) => exec({ argv, ...streams }, stream.signal)),
  );
}
