import { formatDuration, messageOf, snapshotIntervalOf, within } from "@quorate/sdk/internal";
import type { ClusterRecord } from "../cluster/record.ts";
import { timeoutScaleOf } from "../cluster/record-access.ts";
import { scheduledSnapshotEnded } from "../cluster/transitions/operation.ts";
import type { Report } from "../engine/events.ts";
import type { Services } from "../engine/services.ts";
import { silentCall } from "../session/session.ts";
import type { Policy, PolicyRun } from "./policy.ts";
import { nextDue, retryAfter } from "./snapshot-timing.ts";
import type { Probe } from "./status-changes.ts";

const TAKE_WITHIN_MS = 60 * 60_000;

/** Carries out `snapshots.every` for one cluster, for as long as it is idle. */
class SnapshotSchedule implements PolicyRun {
  /** No snapshot is due before this time. */
  private nextTryAt = 0;
  private failures = 0;
  private blocked = false;

  constructor(
    private readonly record: ClusterRecord,
    private readonly everyMs: number,
    private readonly services: Services,
    private readonly outcomes: ScheduledSnapshots,
    private readonly report: Report,
  ) {}

  /** Takes a snapshot if one is due. */
  async onTick(probe: Probe, signal: AbortSignal): Promise<void> {
    if (Date.now() < this.nextTryAt || (this.blocked && !probe.status.quorum)) return;
    const { record, everyMs, report } = this;
    try {
      this.nextTryAt = nextDue(await this.services.snapshots.list(record.name), record, everyMs, Date.now());
      if (Date.now() < this.nextTryAt) return;
      // Without quorum the data may be stale, and its snapshots would push the good ones out of retention.
      this.blocked = !probe.status.quorum;
      const message = `the scheduled snapshot waits for an etcd with a leader: ${record.name} is ${probe.status.phase}`;
      if (this.blocked) report({ type: "snapshot.failed", message });
      else await this.take(probe, signal);
    } catch (error) {
      if (signal.aborted) return;
      // A refused login may hide in any failure to reach etcd, and nobody watches over a schedule that is a default.
      const wait = retryAfter(++this.failures, everyMs, !record.spec.snapshots?.every);
      this.nextTryAt = Date.now() + wait;
      const message = `the scheduled snapshot failed, and is tried again in ${formatDuration(wait)}: ${messageOf(error)}`;
      await this.outcomes.failed(record, messageOf(error));
      report({ type: "snapshot.failed", message });
    }
  }

  startOver(): void {
    this.nextTryAt = 0;
  }

  private async take({ observed }: Probe, parent: AbortSignal): Promise<void> {
    const started = Date.now();
    const session = await this.services.sessions.open(this.record);
    session.remember(...[...(observed?.nodes.values() ?? [])].flatMap(({ machine }) => machine ?? []));
    const { id, revision, takenAt } = await within(
      TAKE_WITHIN_MS * timeoutScaleOf(this.record.spec),
      parent,
      (signal) => this.services.snapshots.take(session, "schedule", silentCall(signal)),
    ).finally(() => session.close());
    this.failures = 0;
    this.nextTryAt = started + this.everyMs;
    await this.outcomes.saved(this.record, takenAt);
    const message = `saved the snapshot ${id}, at revision ${revision}`;
    this.report({ type: "snapshot.saved", message, durationMs: Date.now() - started });
  }
}

type Outcome = NonNullable<ClusterRecord["scheduled"]>;

/** The policy. It keeps each cluster's last outcome in memory as well as in the record, since the disk may be full. */
export class ScheduledSnapshots implements Policy {
  /** By cluster id. */
  private readonly latest = new Map<string, Outcome>();

  constructor(private readonly services: Services) {}

  start(record: ClusterRecord, report: Report): PolicyRun | undefined {
    const everyMs = snapshotIntervalOf(record.spec);
    return everyMs ? new SnapshotSchedule(record, everyMs, this.services, this, report) : undefined;
  }

  saved(record: ClusterRecord, savedAt: string): Promise<void> {
    return this.keep(record, { savedAt });
  }

  failed(record: ClusterRecord, cause: string): Promise<void> {
    return this.keep(record, { ...this.outcomeOf(record), failure: { at: new Date().toISOString(), cause } });
  }

  /** A failure is a problem until any later snapshot has been saved. */
  async trouble(record: ClusterRecord): Promise<{ problem: string; advice: string } | undefined> {
    const { savedAt, failure } = this.outcomeOf(record);
    if (!failure || !snapshotIntervalOf(record.spec)) return undefined;
    // The snapshot folder may itself be the cause of the failure.
    const listed = await this.services.snapshots.list(record.name).catch(() => []);
    const times = listed.flatMap(({ clusterId, takenAt }) => (clusterId === record.id ? takenAt : []));
    const good = [...times, ...(savedAt ? [savedAt] : [])].sort().at(-1);
    if (good && good > failure.at) return undefined;
    const last = good ? `the last good one is from ${good}` : "there is no good one";
    return {
      problem: `scheduled snapshots fail, and ${last}: ${failure.cause}`,
      advice: `Fix that cause, and run \`quorate snapshot save ${record.name}\`.`,
    };
  }

  private outcomeOf({ id, scheduled }: ClusterRecord): Outcome {
    return this.latest.get(id) ?? scheduled ?? {};
  }

  private async keep({ id, name }: ClusterRecord, outcome: Outcome): Promise<void> {
    this.latest.set(id, outcome);
    await this.services.store.update(name, scheduledSnapshotEnded(id, outcome)).catch(() => undefined);
  }
}
