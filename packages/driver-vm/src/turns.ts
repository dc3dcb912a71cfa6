import { abortable } from "@quorate/sdk";

const queues = new Map<string, Promise<unknown>>();

/** Runs `work` after all earlier work on the same file, whichever fleet asked for it. Aborting leaves the queue. */
export async function inTurn<T>(path: string, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  const earlier = queues.get(path) ?? Promise.resolve();
  const mine = abortable(earlier, signal).then(work);
  const both: Promise<boolean> = Promise.allSettled([earlier, mine]).then(
    () => queues.get(path) === both && queues.delete(path),
  );
  queues.set(path, both);
  return mine;
}
