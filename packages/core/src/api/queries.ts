import { type ClusterStatus, type ClusterSummary, problemOf, type ReplyOf, within } from "@quorate/sdk/internal";
import { statusOf, summaryOf, unknownStatus } from "../cluster/health.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { timeoutScaleOf } from "../cluster/record-access.ts";
import type { Pace } from "../engine/pace.ts";
import type { Backups } from "../monitor/backups.ts";
import { storeSeen } from "../monitor/cluster-monitor.ts";
import type { Monitor } from "../monitor/monitor.ts";
import type { Risks } from "../monitor/risks.ts";
import { findCertificates } from "../observe/certificates.ts";
import { observe } from "../observe/observe.ts";
import { silentCall } from "../session/session.ts";
import type { Sessions } from "../session/sessions.ts";
import type { Store } from "../store/store.ts";

const STATUS_WITHIN_MS = 45_000;

/** Read-only requests about clusters. */
export class Queries {
  /** The status observations in progress, keyed by the id and state of the cluster's operation. */
  private readonly pending = new Map<string, Promise<ClusterStatus>>();

  constructor(
    private readonly store: Store,
    private readonly sessions: Sessions,
    private readonly monitor: Monitor,
    private readonly risks: Risks,
    private readonly backups: Backups,
    private readonly pace: Pace,
  ) {}

  list(): ClusterSummary[] {
    return this.store.list().map((record) => {
      const summary = summaryOf(record);
      const observedAt = this.monitor.confirmedAt(record);
      return observedAt && observedAt > (summary.observedAt ?? "") ? { ...summary, observedAt } : summary;
    });
  }

  /** Overlapping requests share one observation, unless an operation has begun or ended between them. */
  status(name: string): Promise<ClusterStatus> {
    const record = this.store.get(name);
    const key = `${record.operation.id} ${record.operation.state}`;
    const status =
      this.pending.get(key) ??
      this.pace.answer(() => this.observeStatus(record)).finally(() => this.pending.delete(key));
    this.pending.set(key, status);
    return status;
  }

  async certificates(name: string): Promise<ReplyOf<"certs.check">> {
    const session = await this.sessions.open(this.store.get(name));
    return within(STATUS_WITHIN_MS * session.timeoutScale, undefined, async (signal) => {
      await session.listMachines(silentCall(signal));
      return findCertificates(session, silentCall(signal));
    });
  }

  private async observeStatus(record: ClusterRecord): Promise<ClusterStatus> {
    // Taken before observing, so that a client who follows the events from this time misses no change.
    const at = new Date().toISOString();
    const session = await this.sessions.open(record);
    const probe = await within(STATUS_WITHIN_MS * timeoutScaleOf(record.spec), undefined, (signal) =>
      observe(session, "status", silentCall(signal)),
    )
      .then(
        (observed) => ({ status: statusOf(record, observed), observed }),
        (error: unknown) => ({ status: unknownStatus(record, problemOf(error)) }),
      )
      .finally(() => session.close());
    this.monitor.onStatus(record, probe);
    const { status } = probe;
    if (record.operation.state !== "running" && !status.paused)
      await storeSeen(this.store, record, { phase: status.phase, at });
    const notes = [...status.notes, ...(await this.risks.notes(session, status))];
    const whole = await this.monitor.withPolicyProblems(record, { ...status, notes, observedAt: at });
    return { ...whole, backups: await this.backups.summary(record) };
  }
}
