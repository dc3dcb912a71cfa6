import {
  abortable,
  type ClusterEvent,
  eventSubject,
  type ReplyOf,
  type RequestOf,
  SUBJECT_ROOT,
  sleep,
  within,
} from "@quorate/sdk/internal";
import { type JetStreamManager, type MsgRequest, type NatsConnection, type NatsError, nanos, StorageType } from "nats";
import type { Logger } from "pino";
import type { EventSink, NewEvent } from "../operations/events.ts";

const STREAM = "QUORATE_EVENTS_V1";
const KEEP = { max_age: nanos(30 * 24 * 3_600_000), max_bytes: 128 * 2 ** 20 };
const NO_MESSAGE = 10_037;
const PAGE = 500;
const FLUSH_WITHIN_MS = 3000;
const MOST_WAITING = 100_000;

interface Stored {
  readonly position: number;
  readonly event: ClusterEvent;
}

/** Events, in order and numbered for each cluster, kept in JetStream. They wait in memory while nats-server is down. */
export class EventLog implements EventSink {
  private readonly newest = new Map<string, Pick<ClusterEvent, "clusterId" | "seq">>();
  private queue: Promise<void> = Promise.resolve();
  private waiting = 0;

  private constructor(
    private readonly connection: NatsConnection,
    private readonly manager: JetStreamManager,
    private readonly log: Logger,
  ) {}

  static async open(connection: NatsConnection, log: Logger): Promise<EventLog> {
    const manager = await connection.jetstreamManager({ checkAPI: false, timeout: 2000 });
    await manager.streams.add({
      name: STREAM,
      subjects: [`${SUBJECT_ROOT}.events.>`],
      storage: StorageType.File,
      ...KEEP,
    });
    return new EventLog(connection, manager, log);
  }

  publish(event: NewEvent): void {
    const { type, message, ...fields } = event;
    const level = type === "step.failed" || type === "operation.warning" ? "warn" : "info";
    this.log[level](
      {
        type,
        cluster: fields.cluster,
        operation: fields.operation,
        step: fields.step?.id,
        durationMs: fields.durationMs,
      },
      message,
    );
    if (this.waiting >= MOST_WAITING) return;
    this.waiting++;
    this.queue = this.queue.then(async () => {
      while (!this.connection.isClosed() && !(await this.append(event))) await sleep(250);
      this.waiting--;
    });
  }

  flush(): Promise<void> {
    return within(FLUSH_WITHIN_MS, undefined, (signal) => abortable(this.queue, signal)).catch(() => undefined);
  }

  async list({ name, operation, after = 0 }: RequestOf<"event.list">): Promise<ReplyOf<"event.list">> {
    const subject = eventSubject(name, operation);
    const events: ClusterEvent[] = [];
    for (let position = await this.positionAfter(subject, after); events.length < PAGE; ) {
      const next = await this.read({ seq: position, next_by_subj: subject });
      if (!next) return { events, more: false };
      events.push(next.event);
      position = next.position + 1;
    }
    return { events, more: true };
  }

  private async append(fresh: NewEvent): Promise<boolean> {
    const { cluster, clusterId } = fresh;
    try {
      const newest = this.newest.get(cluster) ?? (await this.read({ last_by_subj: eventSubject(cluster) }))?.event;
      // An earlier cluster's events must not pass for those of its namesake.
      if (newest && newest.clusterId !== clusterId)
        await this.manager.streams.purge(STREAM, { filter: eventSubject(cluster) });
      const seq = newest?.clusterId === clusterId ? newest.seq + 1 : 1;
      this.newest.set(cluster, { clusterId, seq: seq - 1 });
      // The id makes a second try harmless when the first was stored but not acknowledged.
      const options = { msgID: `${clusterId}.${seq}.${fresh.time}` };
      await this.manager
        .jetstream()
        .publish(eventSubject(cluster, fresh.operation), JSON.stringify({ ...fresh, seq }), options);
      this.newest.set(cluster, { clusterId, seq });
      return true;
    } catch (error) {
      this.log.debug({ err: error }, "cannot store an event yet");
      return false;
    }
  }

  /** Bisects the stream, in which a cluster's numbers rise with position. */
  private async positionAfter(subject: string, seq: number): Promise<number> {
    let low = 1;
    for (let high = seq === 0 ? 1 : (await this.manager.streams.info(STREAM)).state.last_seq + 1; low < high; ) {
      const middle = Math.floor((low + high) / 2);
      const next = await this.read({ seq: middle, next_by_subj: subject });
      if (next && next.event.seq <= seq) low = next.position + 1;
      else high = middle;
    }
    return low;
  }

  private async read(
    query: { seq: number; next_by_subj: string } | { last_by_subj: string },
  ): Promise<Stored | undefined> {
    try {
      const message = await this.manager.streams.getMessage(STREAM, query as MsgRequest);
      return { position: message.seq, event: message.json() };
    } catch (error) {
      if ((error as NatsError).api_error?.err_code !== NO_MESSAGE) throw error;
    }
  }
}
