// The JetStream stream that holds the events.
import {
  type ClusterEvent,
  type Config,
  eventSubject,
  PermanentError,
  problem,
  waitFor,
  within,
} from "@quorate/sdk/internal";
import { type JetStreamManager, type MsgRequest, type NatsConnection, type NatsError, nanos, StorageType } from "nats";
import type { Logger } from "pino";

const NAME = "QUORATE_EVENTS_V1";
const NO_MESSAGE = 10_037;
const NO_STREAM = 10_059;
const OPEN_WITHIN_MS = 30_000;

interface Stored {
  readonly position: number;
  readonly bytes: number;
  readonly event: ClusterEvent;
}

const codeOf = (error: unknown): number | undefined => (error as NatsError).api_error?.err_code;

export class EventStream {
  private constructor(private readonly manager: JetStreamManager) {}

  /** Creates the stream, or updates its limits. Retries, since a NATS cluster may have to elect its leaders first. */
  static async open(connection: NatsConnection, { events, nats }: Config, log: Logger): Promise<EventStream> {
    const { days = 30, megabytes = 128 } = events ?? {};
    const maxAge = nanos(Math.ceil(days * 86_400) * 1000);
    const settings = {
      subjects: [eventSubject("*")],
      max_age: maxAge,
      max_bytes: Math.round(megabytes * 2 ** 20),
      duplicate_window: Math.min(maxAge, nanos(10 * 60_000)),
      num_replicas: nats?.join?.replicas ?? (connection.info?.cluster ? 3 : 1),
    };
    const manager = await connection.jetstreamManager({ checkAPI: false, timeout: 2000 });
    const probe = async (): Promise<unknown> => {
      if (!connection.info?.jetstream)
        throw new PermanentError(
          problem("no-jetstream", "the server has no JetStream", "Enable it for the daemon's account."),
        );
      return manager.streams.update(NAME, settings).catch((error: unknown) => {
        if (codeOf(error) !== NO_STREAM) throw error;
        return manager.streams.add({ name: NAME, storage: StorageType.File, ...settings });
      });
    };
    const what = `JetStream to keep ${megabytes} MiB of events on ${settings.num_replicas} of its servers`;
    await within(OPEN_WITHIN_MS, undefined, (signal) =>
      waitFor(what, { signal, progress: (message) => log.warn(message) }, probe),
    );
    return new EventStream(manager);
  }

  /** The message id makes a retry harmless if the first try was stored but not acknowledged. */
  async append(event: ClusterEvent): Promise<void> {
    const options = { msgID: `${event.clusterId}.${event.seq}.${event.time}` };
    await this.manager
      .jetstream()
      .publish(eventSubject(event.cluster, event.operation), JSON.stringify(event), options);
  }

  async purge(cluster: string): Promise<void> {
    await this.manager.streams.purge(NAME, { filter: eventSubject(cluster) });
  }

  newest(cluster: string): Promise<Stored | undefined> {
    return this.read({ last_by_subj: eventSubject(cluster) });
  }

  next(subject: string, from: number): Promise<Stored | undefined> {
    return this.read({ seq: from, next_by_subj: subject });
  }

  /** Bisects for the first event that is not `past`. */
  async positionAfter(subject: string, past: (event: ClusterEvent) => boolean): Promise<number> {
    let low = 1;
    for (let high = (await this.manager.streams.info(NAME)).state.last_seq + 1; low < high; ) {
      const middle = Math.floor((low + high) / 2);
      const next = await this.next(subject, middle);
      if (next && past(next.event)) low = next.position + 1;
      else high = middle;
    }
    return low;
  }

  private async read(
    query: { seq: number; next_by_subj: string } | { last_by_subj: string },
  ): Promise<Stored | undefined> {
    try {
      const message = await this.manager.streams.getMessage(NAME, query as MsgRequest);
      return { position: message.seq, bytes: message.data.length, event: message.json() };
    } catch (error) {
      if (codeOf(error) !== NO_MESSAGE) throw error;
    }
  }
}
