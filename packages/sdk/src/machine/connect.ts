import { Duplex, PassThrough, Writable } from "node:stream";
import type { Call, Endpoint, Fleet } from "../driver.ts";
import { failure } from "../problem.ts";
import { abortable } from "../time.ts";
import relayScript from "./relay.sh";

const REFUSED = 111;
const LINGER_MS = 5000;

/** Connects from a machine to a port. The call's signal aborts only the connecting, and not the open stream. */
export const connect = async (fleet: Fleet, machine: string, target: Endpoint, call: Call): Promise<Duplex> =>
  (await fleet.connect?.(machine, target, call)) ?? relay(fleet, machine, target, call);

async function relay(fleet: Fleet, machine: string, { host, port }: Endpoint, call: Call): Promise<Duplex> {
  const aborter = new AbortController();
  const stdin = new PassThrough();
  let resume: (() => void) | undefined;
  const stream = new Duplex({
    allowHalfOpen: false,
    read(): void {
      const waiting = resume;
      resume = undefined;
      waiting?.();
    },
    write: (chunk: Buffer, _encoding, done) => void stdin.write(chunk, () => done()),
    final: (done) => void stdin.end(() => done()),
    destroy(error, done): void {
      // The relay exits when its input ends. The later abort is for a frozen machine.
      stdin.end();
      resume?.();
      setTimeout(() => aborter.abort(), LINGER_MS).unref();
      done(error);
    },
  });
  const stdout = new Writable({
    write(chunk: Buffer, _encoding, done): void {
      if (stream.destroyed || stream.push(chunk)) done();
      else resume = done;
    },
  });

  const connected = new Promise<void>((resolve, reject) => {
    let output = "";
    const stderr = new Writable({
      write(chunk: Buffer, _encoding, done): void {
        output += chunk.toString();
        if (/^connected$/m.test(output)) resolve();
        done();
      },
    });
    const argv = ["bash", "-c", relayScript, "relay", host, String(port)];
    fleet
      .exec(machine, { argv, stdin, stdout, stderr }, { ...call, signal: aborter.signal })
      .then(({ exitCode }) => {
        const cause =
          exitCode === REFUSED
            ? `nothing answers at ${host}:${port}`
            : `no relay to port ${port}: ${output.trim() || `it ended with status ${exitCode}`}`;
        reject(failure("connection-refused", cause));
      }, reject)
      .finally(() => stream.push(null));
  });
  await abortable(connected, call.signal).catch((error: unknown) => {
    stream.destroy();
    throw error;
  });
  return stream;
}
