import type { ClusterStatus } from "@quorate/sdk/internal";
import { isIdle } from "../cluster/health.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { ClusterMonitor, type MonitorParts } from "./cluster-monitor.ts";
import { knownFrom, type Probe } from "./status-changes.ts";

const TICK_MS = 1000;
/** A tick that comes this late means that the daemon was suspended, or that the clock has jumped. */
const LONGEST_TICK_MS = 5000;

/** Runs a `ClusterMonitor` for each cluster that is built, idle and not stopped. */
export class Monitor {
  /** By cluster id. An ended monitor is kept, so that the next one can start from its `known` facts. */
  private readonly monitors = new Map<string, ClusterMonitor>();
  private timer: NodeJS.Timeout | undefined;
  private lastTick = 0;

  constructor(private readonly parts: MonitorParts) {}

  start(): void {
    this.lastTick = Date.now();
    this.timer = setInterval(() => this.tick(), TICK_MS);
  }

  async stop(): Promise<void> {
    clearInterval(this.timer);
    this.timer = undefined;
    await Promise.all([...this.monitors.values()].map((monitor) => monitor.end()));
  }

  /** When a probe last confirmed the record's phase, if the cluster is monitored. */
  confirmedAt({ id }: ClusterRecord): string | undefined {
    const monitor = this.monitors.get(id);
    return monitor?.current ? monitor.confirmedAt : undefined;
  }

  /** What the last probe found, if the cluster is monitored. */
  latest({ id }: ClusterRecord): ClusterStatus | undefined {
    const monitor = this.monitors.get(id);
    return monitor?.current ? monitor.latest?.status : undefined;
  }

  /** Adds the problem and advice of each failing policy to the status, and each policy's note. */
  async withPolicyProblems(record: ClusterRecord, status: ClusterStatus): Promise<ClusterStatus> {
    const found = await Promise.all(this.parts.policies.map((policy) => policy.trouble?.(record, status)));
    const troubles = found.filter((trouble) => trouble !== undefined);
    const problems = [...status.problems, ...troubles.map(({ problem }) => problem)];
    const notes = [...status.notes, ...this.parts.policies.flatMap((policy) => policy.note?.(record, status) ?? [])];
    return { ...status, problems, notes, advice: status.advice ?? troubles[0]?.advice ?? null };
  }

  /** Passes the result of a `status` request to the cluster's monitor. */
  onStatus(record: ClusterRecord, probe: Probe): void {
    const latest = this.parts.store.find(record.name);
    if (this.timer && isIdle(record) && latest?.operation.id === record.operation.id)
      this.monitorOf(latest)?.onStatus(probe);
  }

  private tick(): void {
    const gap = Date.now() - this.lastTick;
    this.lastTick += gap;
    const records = this.parts.store.list();
    for (const [id, monitor] of this.monitors) {
      if (!monitor.ended && !monitor.current) void monitor.end();
      if (!records.some((record) => record.id === id)) this.monitors.delete(id);
    }
    for (const monitor of records.map((record) => this.monitorOf(record))) {
      if (gap < 0 || gap > LONGEST_TICK_MS) monitor?.startOver();
      monitor?.tick();
    }
  }

  private monitorOf(record: ClusterRecord): ClusterMonitor | undefined {
    if (!isIdle(record)) return undefined;
    const last = this.monitors.get(record.id);
    if (last?.current) return last;
    void last?.end();
    const monitor = new ClusterMonitor(record, last?.known ?? knownFrom(record), this.parts);
    this.monitors.set(record.id, monitor);
    return monitor;
  }
}
