import type { Readable, Writable } from "node:stream";
import { finished } from "node:stream/promises";

/** Pipes a command's output to `to`, or discards it if there is none. It leaves `to` open, as `exec` must. */
export function copy(from: Readable, to: Writable | undefined): Promise<void> {
  if (to) from.pipe(to, { end: false });
  else from.resume();
  return finished(from, { writable: false });
}
