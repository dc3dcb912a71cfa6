import {
  type ClusterStatus,
  type ClusterSummary,
  patienceOf,
  problemOf,
  type ReplyOf,
  within,
} from "@quorate/sdk/internal";
import { statusOf, summaryOf, unknownStatus } from "../cluster/health.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { keepSeen } from "../monitor/cluster-monitor.ts";
import type { Monitor } from "../monitor/monitor.ts";
import { findCertificates } from "../observe/certificates.ts";
import { observe } from "../observe/observe.ts";
import { silent } from "../session/session.ts";
import type { Sessions } from "../session/sessions.ts";
import type { Store } from "../store/store.ts";

const STATUS_WITHIN_MS = 45_000;

/** The requests that only look at a cluster, or reach into it. */
export class Queries {
  /** The looks under way, each by the operation that its record had. */
  private readonly looks = new Map<string, Promise<ClusterStatus>>();

  constructor(
    private readonly store: Store,
    private readonly sessions: Sessions,
    private readonly watcher: Monitor,
  ) {}

  list(): ClusterSummary[] {
    return this.store.list().map((record) => {
      const summary = summaryOf(record);
      const confirmedAt = this.watcher.confirmedAt(record);
      return confirmedAt && confirmedAt > (summary.observedAt ?? "")
        ? { ...summary, observedAt: confirmedAt }
        : summary;
    });
  }

  /** Requests that overlap share one look, unless an operation has begun or ended between them. */
  status(name: string): Promise<ClusterStatus> {
    const record = this.store.get(name);
    const key = `${record.operation.id} ${record.operation.state}`;
    const look = this.looks.get(key) ?? this.look(record).finally(() => this.looks.delete(key));
    this.looks.set(key, look);
    return look;
  }

  async certificates(name: string): Promise<ReplyOf<"certs.check">> {
    const session = await this.sessions.open(this.store.get(name));
    return within(STATUS_WITHIN_MS * session.timeoutScale, undefined, async (signal) => {
      await session.listMachines(silent(signal));
      return findCertificates(session, silent(signal));
    });
  }

  private async look(record: ClusterRecord): Promise<ClusterStatus> {
    // The start, so that a client who follows the events from then misses no change.
    const at = new Date().toISOString();
    const session = await this.sessions.open(record);
    const sight = await within(STATUS_WITHIN_MS * patienceOf(record.spec), undefined, (signal) =>
      observe(session, "status", silent(signal)),
    )
      .then(
        (observed) => ({ status: statusOf(record, observed), observed }),
        (error: unknown) => ({ status: unknownStatus(record, problemOf(error)) }),
      )
      .finally(() => session.close());
    this.watcher.hear(record, sight);
    const { status } = sight;
    if (record.operation.state !== "running" && !status.paused)
      await keepSeen(this.store, record, { phase: status.phase, at });
    return this.watcher.withTrouble(record, { ...status, observedAt: at });
  }
}
