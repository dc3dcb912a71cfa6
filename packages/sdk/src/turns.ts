import { abortable } from "./time.ts";

/** A queue for each key: work on one key runs in order, and different keys do not wait for each other. */
export class Turns {
  private readonly queues = new Map<string, Promise<unknown>>();

  /** Runs `work` after the earlier work on `key`. If `signal` aborts before then, it rejects without running it. */
  take<T>(key: string, signal: AbortSignal | undefined, work: () => Promise<T>): Promise<T> {
    const earlier = this.queues.get(key) ?? Promise.resolve();
    const mine = (signal ? abortable(earlier, signal) : earlier).then(work);
    const both: Promise<boolean> = Promise.allSettled([earlier, mine]).then(
      () => this.queues.get(key) === both && this.queues.delete(key),
    );
    this.queues.set(key, both);
    return mine;
  }
}
