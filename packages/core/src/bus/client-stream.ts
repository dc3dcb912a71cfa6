import { clientRoute, StreamEnd } from "@quorate/sdk/internal";
import type { NatsConnection } from "nats";

/** Starts the work, and returns. Its result follows on the client's stream. */
export function serveStream(
  connection: NatsConnection,
  id: string,
  inbound: readonly string[],
  work: (stream: StreamEnd) => Promise<unknown>,
): void {
  const stream = new StreamEnd(connection, clientRoute(id, "daemon"), inbound);
  void stream.watchPeer();
  void stream.sendResult(work(stream)).finally(() => stream.close());
}
