import { finished } from "node:stream/promises";
import { abortable, problemOf, type RequestOf, StreamEnd } from "@quorate/sdk/internal";
import type { NatsConnection } from "nats";
import type { Queries } from "../operations/queries.ts";

/** Starts the command, and returns. Its output and then its result follow on the client's stream. */
export async function startExec(
  connection: NatsConnection,
  queries: Queries,
  { name, node, argv, stream: id }: RequestOf<"machine.exec">,
): Promise<void> {
  const exec = await queries.machine(name, node);
  const stream = new StreamEnd(connection, id, "daemon", ["stdin"]);
  const [stdout, stderr, result] = [stream.writable("stdout"), stream.writable("stderr"), stream.writable("result")];
  void stream.watchPeer();
  exec({ argv, stdin: stream.readable("stdin"), stdout, stderr }, stream.signal)
    .catch((error: unknown) => ({ error: problemOf(error) }))
    .then((outcome) => {
      const channels = [stdout.end(), stderr.end(), result.end(JSON.stringify(outcome))];
      return abortable(Promise.all(channels.map((channel) => finished(channel))), stream.signal);
    })
    .catch(() => undefined)
    .finally(() => stream.close());
}
