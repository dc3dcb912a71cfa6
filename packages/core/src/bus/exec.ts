import { clientRoute, type RequestOf, runRelayed, StreamEnd } from "@quorate/sdk/internal";
import type { NatsConnection } from "nats";
import type { Queries } from "../operations/queries.ts";

/** Starts the command, and returns. Its output and then its result follow on the client's stream. */
export async function startExec(
  connection: NatsConnection,
  queries: Queries,
  { name, node, argv, stream: id }: RequestOf<"machine.exec">,
): Promise<void> {
  const exec = await queries.machine(name, node);
  const stream = new StreamEnd(connection, clientRoute(id, "daemon"), ["stdin"]);
  void stream.watchPeer();
  const ran = runRelayed(stream, (streams) => exec({ argv, ...streams }, stream.signal));
  void stream.sendResult(ran).finally(() => stream.close());
}
