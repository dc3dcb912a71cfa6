import {
  abortable,
  type ClusterEvent,
  eventSubject,
  messageOf,
  type ReplyOf,
  type RequestOf,
  sleep,
  unknownOutcome,
  waitFor,
  within,
  writeDocument,
} from "@quorate/sdk/internal";
import type { Logger } from "pino";
import { z } from "zod";
import type { EventSink, NewEvent } from "../engine/events.ts";
import { readOrSetAside } from "../store/salvage.ts";
import type { EventStream } from "./event-stream.ts";

const PAGE = { events: 500, bytes: 256 * 1024 };
const FLUSH_WITHIN_MS = 3000;
/** Long enough for a NATS cluster to elect a leader. */
const READ_WITHIN_MS = 25_000;
/** After this many tries, retries slow down: the cause is lasting, such as a full disk, and nats-server logs each. */
const QUICK_TRIES = 40;
const MOST_WAITING = 100_000;
const MOST_NUMBERED = 1000;
/** Messages are truncated, since an event that the server refused for its size would block all later ones. */
const LONGEST_MESSAGE = 4000;

const numbersSchema = z.object({
  newest: z.array(z.object({ cluster: z.string(), clusterId: z.string(), seq: z.number() })),
});
type Newest = z.infer<typeof numbersSchema>["newest"][number];

/** Stores events in order, numbered for each cluster. They queue in memory while JetStream is unavailable. */
export class EventLog implements EventSink {
  private readonly newest = new Map<string, Newest>();
  private queue: Promise<void> = Promise.resolve();
  private waiting = 0;

  /** `remembered` has each cluster's last number, so that numbering continues after all its events have expired. */
  private constructor(
    private readonly stream: EventStream,
    private readonly path: string,
    private readonly remembered: ReadonlyMap<string, Newest>,
    private readonly log: Logger,
  ) {}

  static async open(stream: EventStream, path: string, log: Logger): Promise<EventLog> {
    const { newest = [] } =
      (await readOrSetAside(path, numbersSchema, "A cluster with no stored event counts from 1 again.", log)) ?? {};
    return new EventLog(stream, path, new Map(newest.map((each) => [each.cluster, each])), log);
  }

  publish(event: NewEvent): void {
    const { type, cluster, operation, step, durationMs } = event;
    const message = event.message.slice(0, LONGEST_MESSAGE);
    const level = type === "step.failed" || type === "operation.warning" ? "warn" : "info";
    this.log[level]({ type, cluster, operation, step: step?.id, durationMs }, message);
    if (this.waiting >= MOST_WAITING) return;
    this.waiting++;
    this.queue = this.queue.then(async () => {
      for (let tries = 1; !(await this.append({ ...event, message }, tries)); tries++)
        await sleep(tries < QUICK_TRIES ? 250 : 5000);
      if (type === "operation.ended") await this.remember();
      this.waiting--;
    });
  }

  flush(withinMs = FLUSH_WITHIN_MS): Promise<void> {
    return within(withinMs, undefined, (signal) => abortable(this.queue, signal)).catch(() => undefined);
  }

  list(request: RequestOf<"event.list">): Promise<ReplyOf<"event.list">> {
    return within(READ_WITHIN_MS, undefined, (signal) =>
      waitFor("JetStream", { signal, progress: () => undefined }, () => this.page(request)),
    ).catch((error: unknown) => {
      throw unknownOutcome("events-unavailable", messageOf(error));
    });
  }

  private async page({ name, operation, after = 0, since }: RequestOf<"event.list">): Promise<ReplyOf<"event.list">> {
    const subject = eventSubject(name, operation);
    const past = ({ seq, time }: ClusterEvent): boolean => seq <= after || Date.parse(time) < Date.parse(since ?? "");
    const events: ClusterEvent[] = [];
    let position = after > 0 || since ? await this.stream.positionAfter(subject, past) : 1;
    for (let bytes = 0; events.length < PAGE.events && bytes < PAGE.bytes; ) {
      const next = await this.stream.next(subject, position);
      if (!next) return { events, more: false };
      events.push(next.event);
      bytes += next.bytes;
      position = next.position + 1;
    }
    return { events, more: true };
  }

  private async append(event: NewEvent, tries: number): Promise<boolean> {
    const { cluster, clusterId } = event;
    try {
      const seq = await this.lastNumber(event);
      this.newest.set(cluster, { cluster, clusterId, seq });
      await this.stream.append({ ...event, seq: seq + 1 });
      this.newest.set(cluster, { cluster, clusterId, seq: seq + 1 });
      return true;
    } catch (error) {
      this.log[tries === QUICK_TRIES ? "warn" : "debug"](`events wait in memory: ${messageOf(error)}`);
      return false;
    }
  }

  private async lastNumber({ cluster, clusterId }: NewEvent): Promise<number> {
    const newest = this.newest.get(cluster) ?? (await this.stream.newest(cluster))?.event;
    // Purge the events of an earlier cluster with the same name.
    if (newest && newest.clusterId !== clusterId) await this.stream.purge(cluster);
    return Math.max(
      ...[newest, this.remembered.get(cluster)].map((each) => (each?.clusterId === clusterId ? each.seq : 0)),
    );
  }

  private async remember(): Promise<void> {
    const older = [...this.remembered.values()].filter(({ cluster }) => !this.newest.has(cluster));
    await writeDocument(this.path, { newest: [...older, ...this.newest.values()].slice(-MOST_NUMBERED) }).catch(
      (err: unknown) => this.log.warn({ err }, "cannot store the events' numbers"),
    );
  }
}
