import {
  abortable,
  type ClusterStatus,
  type Problem,
  problemOf,
  type ReplyOf,
  type Snapshot,
  sleep,
  Turns,
  WATCH,
  within,
} from "@quorate/sdk/internal";
import type { ClusterRecord } from "../cluster/record.ts";
import { timeoutScaleOf } from "../cluster/record-access.ts";
import { type EventSink, reporter } from "../engine/events.ts";
import { locationOf, openPlace, type Place, placesOf } from "../snapshots/backups/places.ts";
import { ownSnapshots, reconcile } from "../snapshots/backups/reconcile.ts";
import type { SnapshotFolder } from "../snapshots/folder.ts";
import type { Store } from "../store/store.ts";
import type { Policy } from "./policy.ts";

const LOOK_EVERY_MS = 2000;
/** With nothing new to copy, this finds an outage, or a copy that somebody has removed. */
const CHECK_EVERY_MS = 10 * 60_000;
const FIRST_RETRY_MS = 2000;
const LONGEST_RETRY_MS = 5 * 60_000;
/** The next pass goes on from the last copy that this one finished. */
const PASS_WITHIN_MS = 60 * 60_000;
/** `status` may be what started the daemon, and must not call a bucket sound that nobody has asked yet. */
const FIRST_OUTCOME_WITHIN_MS = 5000;

/** How the last pass over one cluster's destination ended. */
interface Outcome {
  /** What it worked from. Another pass is due as soon as that changes. */
  readonly inputs: string;
  readonly at: number;
  readonly failures: number;
  readonly error?: Problem;
}

const isDue = ({ at, failures }: Outcome, now: number): boolean =>
  Math.abs(now - at) >= (failures ? Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), LONGEST_RETRY_MS) : CHECK_EVERY_MS);

const inputsOf = ({ spec }: ClusterRecord, snapshots: readonly Snapshot[]): string =>
  JSON.stringify([spec.snapshots, snapshots.map(({ id }) => id)]);

const keyOf = ({ id }: ClusterRecord, place: Place): string => JSON.stringify([id, place]);

/**
 * Carries out `snapshots.s3` and `snapshots.folder`. It stores nothing, since each destination shows what it lacks.
 * Unlike the monitor, it also works during an operation and for a stopped cluster.
 */
export class Backups {
  private readonly outcomes = new Map<string, Outcome>();
  private readonly looking = new Set<string>();
  private readonly turns = new Turns();
  private readonly stopping = new AbortController();

  constructor(
    private readonly store: Store,
    private readonly files: SnapshotFolder,
    private readonly events: EventSink,
    private readonly home: string,
  ) {}

  async run(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      for (const record of this.store.list())
        if (record.stage !== "proposed" && record.stage !== "deleting")
          for (const place of placesOf(record.spec)) void this.passIfDue(record, place);
      await sleep(LOOK_EVERY_MS, signal).catch(() => undefined);
    }
    this.stopping.abort(signal.reason);
  }

  /** Brings each of the cluster's destinations up to date now. */
  sync(record: ClusterRecord): Promise<ReplyOf<"backup.sync">["destinations"]> {
    return Promise.all(
      placesOf(record.spec).map(async (place) => {
        const { error } = await this.pass(record, place);
        return { location: locationOf(place, record), error };
      }),
    );
  }

  /** The destinations whose last pass failed. */
  async failing(record: ClusterRecord): Promise<{ location: string; error: Problem }[]> {
    const places = placesOf(record.spec);
    const unknown = places.filter((place) => !this.outcomes.has(keyOf(record, place)));
    await within(FIRST_OUTCOME_WITHIN_MS, undefined, async (signal) => {
      while (unknown.some((place) => this.looking.has(keyOf(record, place)))) await sleep(50, signal);
    }).catch(() => undefined);
    return places.flatMap((place) => {
      const error = this.outcomes.get(keyOf(record, place))?.error;
      return error ? [{ location: locationOf(place, record), error }] : [];
    });
  }

  /** It asks no destination, and goes by the last pass over each. */
  async summary(record: ClusterRecord): Promise<NonNullable<ClusterStatus["backups"]>> {
    const snapshots = await this.snapshotsOf(record);
    const destinations = placesOf(record.spec).map((place) => {
      const { error, inputs } = this.outcomes.get(keyOf(record, place)) ?? {};
      const state = error ? "failing" : inputs === inputsOf(record, snapshots) ? "copied" : "copying";
      return { location: locationOf(place, record), state } as const;
    });
    return { lastSnapshotAt: snapshots[0]?.takenAt ?? null, destinations };
  }

  /** If the state folder cannot be read, the pass reports that. */
  private snapshotsOf(record: ClusterRecord): Promise<Snapshot[]> {
    return ownSnapshots(this.files, record).catch(() => []);
  }

  private async passIfDue(record: ClusterRecord, place: Place): Promise<void> {
    const key = keyOf(record, place);
    if (this.looking.has(key)) return;
    this.looking.add(key);
    const inputs = inputsOf(record, await this.snapshotsOf(record));
    const last = this.outcomes.get(key);
    if (last?.inputs !== inputs || isDue(last, Date.now())) await this.pass(record, place);
    this.looking.delete(key);
  }

  /** Never rejects. */
  private async pass(record: ClusterRecord, place: Place): Promise<Outcome> {
    const key = keyOf(record, place);
    const report = reporter(this.events, { id: WATCH, cluster: record.name, clusterId: record.id });
    const inputs = inputsOf(record, await this.snapshotsOf(record));
    const error = await this.copyAll(record, place, (location) =>
      report({ type: "backup.saved", message: `copied a snapshot to ${location}, and read it back` }),
    ).then(() => undefined, problemOf);
    const last = this.outcomes.get(key);
    const outcome = { inputs, at: Date.now(), failures: error ? (last?.failures ?? 0) + 1 : 0, error };
    this.outcomes.set(key, outcome);
    if (error && error.code !== last?.error?.code && !this.stopping.signal.aborted)
      report({ type: "backup.failed", message: `backups to ${locationOf(place, record)} fail: ${error.message}` });
    return outcome;
  }

  private copyAll(record: ClusterRecord, place: Place, copied: (location: string) => void): Promise<void> {
    return within(PASS_WITHIN_MS * timeoutScaleOf(record.spec), this.stopping.signal, (signal) => {
      const work = async (): Promise<void> =>
        reconcile({ record, files: this.files, to: await openPlace(place, this.home), copied }, signal);
      return this.turns.take(keyOf(record, place), signal, () => abortable(work(), signal));
    });
  }
}

export const backupTrouble = (backups: Backups): Policy => ({
  // `Backups` runs by itself, and needs the monitor only to reach `status`.
  start: () => undefined,
  async trouble(record) {
    const failing = await backups.failing(record);
    if (failing.length === 0) return undefined;
    const retry = `The daemon keeps its snapshots and tries again, and \`quorate snapshot save ${record.name}\` does so at once.`;
    return {
      problem: failing.map(({ location, error }) => `backups to ${location} fail: ${error.message}`).join("; "),
      advice: [...failing.flatMap(({ error }) => error.hint ?? []), retry].join(" "),
    };
  },
});
