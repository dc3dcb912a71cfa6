import { problemOf, unknownOutcome } from "../problem.ts";
import { sleep } from "../time.ts";
import type { Client } from "./client.ts";
import type { ClusterEvent } from "./messages.ts";
import { eventSubject } from "./subjects.ts";

export interface EventQuery {
  readonly name: string;
  readonly operation?: string;
  readonly after?: number;
  /** An ISO time. */
  readonly since?: string;
}

const CATCH_UP_EVERY_MS = 2000;

/** The stored events, page by page. */
export async function* replayEvents(client: Client, query: EventQuery): AsyncGenerator<ClusterEvent> {
  for (let after = query.after, more = true; more; ) {
    const page = await client.request("event.list", { ...query, after }, 10_000);
    yield* page.events;
    after = page.events.at(-1)?.seq;
    more = page.more;
  }
}

/** The stored events and then each new one, once and in order, also across a restart of the bus. */
export async function* followEvents(
  client: Client,
  query: EventQuery,
  signal: AbortSignal,
): AsyncGenerator<ClusterEvent> {
  let last: ClusterEvent | undefined;
  const arrived: ClusterEvent[] = [];
  let idle = new AbortController();
  const wake = (): void => idle.abort();
  signal.addEventListener("abort", wake);
  const live = client.connection.subscribe(eventSubject(query.name, query.operation), {
    callback(error, message): void {
      if (!error) arrived.push(message.json());
      wake();
    },
  });
  try {
    while (!signal.aborted) {
      const event = arrived.shift();
      // A new cluster of the same name counts from 1 again.
      if (event && last && event.clusterId !== last.clusterId && event.time >= last.time) last = { ...event, seq: 0 };
      if (event && last && event.seq <= last.seq + 1) {
        if (event.seq > last.seq) {
          last = event;
          yield event;
        }
      } else {
        // At the start, after a gap in `seq`, or when no event has arrived: fetch what was missed from the store.
        try {
          for await (last of replayEvents(client, { ...query, after: last?.seq ?? query.after })) yield last;
        } catch (error) {
          if (client.connection.isClosed()) throw unknownOutcome("daemon-unreachable", "The daemon has stopped");
          if (!problemOf(error).retryable) throw error;
        }
      }
      idle = new AbortController();
      if (arrived.length === 0 && !signal.aborted) await sleep(CATCH_UP_EVERY_MS, idle.signal).catch(() => undefined);
    }
  } finally {
    signal.removeEventListener("abort", wake);
    if (!client.connection.isClosed()) live.unsubscribe();
  }
}
