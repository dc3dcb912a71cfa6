import { Duplex } from "node:stream";
import { type Endpoint, failure, messageOf } from "@quorate/sdk";
import type { ClientChannel } from "ssh2";
import type { Remote } from "./exec.ts";
import { REASON, reasonOf } from "./pool.ts";

/** Wraps a channel, since TLS needs `destroy` to emit `close` at once, and a channel waits for the other side. */
function streamOf(channel: ClientChannel): Duplex {
  const stream = new Duplex({
    allowHalfOpen: false,
    read: () => void channel.resume(),
    write: (chunk: Buffer, _encoding, done) => void channel.write(chunk, () => done()),
    final: (done) => void channel.end(() => done()),
    destroy(error, done): void {
      channel.resume().close();
      done(error);
    },
  });
  channel
    .on("data", (chunk: Buffer) => stream.destroyed || stream.push(chunk) || channel.pause())
    .once("end", () => stream.push(null));
  return stream;
}

/** Connects through SSH port forwarding. Returns `undefined` if sshd prohibits that. */
export async function connectOn(
  { pool }: Remote,
  { host, port }: Endpoint,
  signal: AbortSignal,
): Promise<Duplex | undefined> {
  try {
    return streamOf(await pool.forward(host, port, signal));
  } catch (error) {
    if (reasonOf(error) === REASON.prohibited) return undefined;
    if (reasonOf(error) !== REASON.connectFailed) throw error;
    throw failure("connection-refused", `${host}:${port}: ${messageOf(error).split(": ").at(-1)}`);
  }
}
