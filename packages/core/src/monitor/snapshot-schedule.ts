import { formatDuration, messageOf, patienceOf, within } from "@quorate/sdk/internal";
import type { ClusterRecord } from "../cluster/record.ts";
import type { Report } from "../engine/events.ts";
import { silent } from "../session/session.ts";
import type { Sessions } from "../session/sessions.ts";
import type { Snapshots } from "../snapshots/snapshots.ts";
import type { SnapshotOutcomes } from "./snapshot-outcomes.ts";
import { nextDue, retryAfter } from "./snapshot-timing.ts";
import type { Probe } from "./status-changes.ts";

const TAKE_WITHIN_MS = 60 * 60_000;

/** Carries out `snapshots.every` for one cluster, for as long as it is idle. */
export class SnapshotSchedule {
  /** Until then, there is nothing to do or to read. */
  private restsUntil = 0;
  private failures = 0;
  private blocked = false;

  constructor(
    private readonly record: ClusterRecord,
    private readonly everyMs: number,
    private readonly parts: {
      readonly snapshots: Pick<Snapshots, "list" | "take">;
      readonly sessions: Pick<Sessions, "open">;
      readonly outcomes: SnapshotOutcomes;
    },
    private readonly report: Report,
  ) {}

  /** Takes one if it is due. `sight` is the latest look at the cluster. */
  async advance(sight: Probe, signal: AbortSignal): Promise<void> {
    if (Date.now() < this.restsUntil || (this.blocked && !sight.status.quorum)) return;
    const { record, everyMs, report } = this;
    try {
      this.restsUntil = nextDue(await this.parts.snapshots.list(record.name), record.id, everyMs, Date.now());
      if (Date.now() < this.restsUntil) return;
      // Copies of a minority's data, which may be stale, would push the good ones out.
      this.blocked = !sight.status.quorum;
      const message = `the scheduled snapshot waits for an etcd with a leader: ${record.name} is ${sight.status.phase}`;
      if (this.blocked) report({ type: "snapshot.failed", message });
      else await this.take(sight, signal);
    } catch (error) {
      if (signal.aborted) return;
      const wait = retryAfter(++this.failures, everyMs);
      this.restsUntil = Date.now() + wait;
      const message = `the scheduled snapshot failed, and is tried again in ${formatDuration(wait)}: ${messageOf(error)}`;
      await this.parts.outcomes.failed(record, messageOf(error));
      report({ type: "snapshot.failed", message });
    }
  }

  /** For when the clock has jumped. */
  startOver(): void {
    this.restsUntil = 0;
  }

  private async take({ observed }: Probe, parent: AbortSignal): Promise<void> {
    const started = Date.now();
    const session = await this.parts.sessions.open(this.record);
    session.remember(...[...(observed?.nodes.values() ?? [])].flatMap(({ machine }) => machine ?? []));
    const { id, revision, takenAt } = await within(TAKE_WITHIN_MS * patienceOf(this.record.spec), parent, (signal) =>
      this.parts.snapshots.take(session, "schedule", silent(signal)),
    ).finally(() => session.close());
    this.failures = 0;
    this.restsUntil = started + this.everyMs;
    await this.parts.outcomes.saved(this.record, takenAt);
    const message = `saved the snapshot ${id}, at revision ${revision}`;
    this.report({ type: "snapshot.saved", message, durationMs: Date.now() - started });
  }
}
