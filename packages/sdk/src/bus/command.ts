// Relays a command's stdin, stdout and stderr over the bus.
import type { Command } from "../driver.ts";
import { copy } from "../machine/copy.ts";
import { abortable } from "../time.ts";
import type { StreamEnd } from "./stream.ts";

/** The requesting side. Settles when stdout and stderr have both ended. */
export async function relayCommand(
  stream: StreamEnd,
  { stdin, stdout, stderr }: Command,
  signal = stream.signal,
): Promise<void> {
  const input = stream.writable("stdin");
  const outputs = [stream.readable("stdout"), stream.readable("stderr")] as const;
  if (stdin) stdin.pipe(input);
  else input.end();
  try {
    await abortable(
      abortable(Promise.all([copy(outputs[0], stdout), copy(outputs[1], stderr)]), stream.signal),
      signal,
    );
  } finally {
    stdin?.unpipe(input);
    for (const output of outputs) output.unpipe().resume();
  }
}

/** The side that runs the command. Ends stdout and stderr whether `exec` succeeds or fails. */
export async function runRelayed<T>(
  stream: StreamEnd,
  exec: (streams: Omit<Command, "argv">) => Promise<T>,
): Promise<T> {
  const [stdout, stderr] = [stream.writable("stdout"), stream.writable("stderr")];
  try {
    return await exec({ stdin: stream.readable("stdin"), stdout, stderr });
  } finally {
    await stream.end(stdout, stderr);
  }
}
