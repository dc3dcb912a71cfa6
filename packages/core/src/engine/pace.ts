import { abortable, sleep } from "@quorate/sdk/internal";
import pLimit from "p-limit";

/** Up to this many clusters work as fast as they can. */
const FEW = 3;
const SEATS = 2;
/** Work that lasts longer is waiting for a machine, and costs the daemon little. */
const SEAT_MS = 100;

/** When many clusters have work at once, it begins a little at a time, so that requests are still answered promptly. */
export class Pace {
  private readonly seat = pLimit(SEATS);
  private readonly unfinished = new Map<string, number>();

  async run<T>(cluster: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    this.count(cluster, 1);
    const done = new AbortController();
    try {
      if (this.unfinished.size > FEW) await this.awaitSeat(done.signal, signal);
      return await work();
    } finally {
      done.abort();
      this.count(cluster, -1);
    }
  }

  private awaitSeat(done: AbortSignal, signal?: AbortSignal): Promise<void> {
    const seated = new Promise<void>((resolve) =>
      this.seat(() => {
        resolve();
        return sleep(SEAT_MS, done).catch(() => undefined);
      }),
    );
    return signal ? abortable(seated, signal) : seated;
  }

  private count(cluster: string, change: number): void {
    const count = (this.unfinished.get(cluster) ?? 0) + change;
    if (count > 0) this.unfinished.set(cluster, count);
    else this.unfinished.delete(cluster);
  }
}
