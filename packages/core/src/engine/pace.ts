import { abortable, sleep } from "@quorate/sdk/internal";
import pLimit from "p-limit";

/** Up to this many busy clusters, work is not throttled. */
const FEW = 3;
/** Beyond that, this many pieces of work start at a time. Each holds a slot until it ends, or for `SLOT_MS`. */
const SLOTS = 2;
/** Work that lasts longer is waiting for a machine, and costs the daemon little. */
const SLOT_MS = 100;
/** The longest that an answer holds the slots back, since it may be waiting for a machine too. */
const ANSWER_MS = 250;

/** Staggers the start of work when many clusters are busy, so that the daemon still answers requests promptly. */
export class Pace {
  private readonly slot = pLimit(SLOTS);
  private readonly unfinished = new Map<string, number>();
  private readonly answers = new Set<Promise<unknown>>();

  /** For work that a client is waiting for. While it runs, nothing that is throttled starts. */
  async answer<T>(work: () => Promise<T>): Promise<T> {
    const done = new AbortController();
    const held = sleep(ANSWER_MS, done.signal).catch(() => undefined);
    this.answers.add(held);
    try {
      return await work();
    } finally {
      done.abort();
      this.answers.delete(held);
    }
  }

  async run<T>(cluster: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    this.count(cluster, 1);
    const done = new AbortController();
    try {
      if (this.unfinished.size > FEW) await this.awaitSlot(done.signal, signal);
      return await work();
    } finally {
      done.abort();
      this.count(cluster, -1);
    }
  }

  private awaitSlot(done: AbortSignal, signal?: AbortSignal): Promise<void> {
    const granted = new Promise<void>((resolve) =>
      this.slot(async () => {
        await Promise.all(this.answers);
        resolve();
        return sleep(SLOT_MS, done).catch(() => undefined);
      }),
    );
    return signal ? abortable(granted, signal) : granted;
  }

  private count(cluster: string, change: number): void {
    const count = (this.unfinished.get(cluster) ?? 0) + change;
    if (count > 0) this.unfinished.set(cluster, count);
    else this.unfinished.delete(cluster);
  }
}
