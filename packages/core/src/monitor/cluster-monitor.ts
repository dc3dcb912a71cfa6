import { setMaxListeners } from "node:events";
import { abortable, failure, sleep, WATCH } from "@quorate/sdk/internal";
import type { ClusterRecord, Seen } from "../cluster/record.ts";
import { timeoutScaleOf } from "../cluster/record-access.ts";
import { phaseSeen } from "../cluster/transitions/operation.ts";
import { type EventSink, type Report, reporter } from "../engine/events.ts";
import type { Sessions } from "../session/sessions.ts";
import type { Store } from "../store/store.ts";
import type { Policy, PolicyRun } from "./policy.ts";
import { Prober } from "./prober.ts";
import { changesSince, type KnownFacts, type Probe } from "./status-changes.ts";

const PROBE_EVERY_MS = 10_000;
/** Each probe reads every Node, so a cluster with more nodes than this is probed less often. */
const NODES_PER_INTERVAL = 200;
/** Gives a user time to correct a mistyped password, before the monitor adds a failed login of its own. */
const TRY_SECRETS_AFTER_MS = 30_000;

export interface MonitorParts {
  readonly store: Store;
  readonly sessions: Sessions;
  readonly events: EventSink;
  readonly policies: readonly Policy[];
  /** Reports an error that has no client to go to. */
  complain(cluster: string, error: unknown): void;
}

/** Stores the observed phase. Errors, such as a deleted cluster or a full disk, are harmless here. */
export async function storeSeen(store: Store, { name, operation }: ClusterRecord, seen: Seen): Promise<void> {
  await store.update(name, phaseSeen(operation.id, seen)).catch(() => undefined);
}

/** Monitors one cluster between two operations, during which its spec and nodes cannot change. */
export class ClusterMonitor {
  /** When a probe last confirmed the record's phase. */
  confirmedAt: string | undefined;
  latest: Probe | undefined;
  private readonly stop = new AbortController();
  private readonly running = new Map<object, Promise<void>>();
  private readonly everyMs: number;
  private readonly report: Report;
  private readonly prober: Prober;
  private readonly policies: readonly PolicyRun[];
  private nextProbeAt: number;
  private invalidation: ((machine: string) => boolean) | undefined;

  constructor(
    private readonly record: ClusterRecord,
    public known: KnownFacts,
    private readonly parts: MonitorParts,
  ) {
    const { id, name, spec, nodes } = record;
    setMaxListeners(0, this.stop.signal);
    this.everyMs = PROBE_EVERY_MS * Math.max(timeoutScaleOf(spec), nodes.length / NODES_PER_INTERVAL);
    this.nextProbeAt = Date.now() + this.everyMs;
    this.report = reporter(parts.events, { id: WATCH, cluster: name, clusterId: id });
    this.prober = new Prober(record, parts.sessions);
    this.policies = parts.policies.flatMap((policy) => policy.start(record, this.report) ?? []);
    void this.retryOnNewSecrets();
  }

  get ended(): boolean {
    return this.stop.signal.aborted;
  }

  /** False once an operation has begun, or the cluster is gone. */
  get current(): boolean {
    return !this.ended && this.parts.store.find(this.record.name)?.operation.id === this.record.operation.id;
  }

  tick(): void {
    const { latest } = this;
    if (Date.now() >= this.nextProbeAt) this.begin(this.prober, () => this.probe());
    for (const policy of this.policies)
      if (latest && policy.onTick) this.begin(policy, async () => policy.onTick?.(latest, this.stop.signal));
  }

  /** Takes the result of a `status` request, and probes again at once if it shows a change. */
  onStatus(probe: Probe): void {
    if (probe.status.paused) return;
    const { known, changes } = changesSince(this.known, probe, Date.now());
    const answered = probe.status.nodes.filter(({ machine }) => machine !== "unreachable");
    if (changes.length === 0) this.known = known;
    else this.invalidate((machine) => answered.some(({ name }) => name === machine));
  }

  /** Discards the last probe and all timers, after the daemon was suspended or the clock jumped. */
  startOver(): void {
    this.latest = undefined;
    for (const policy of this.policies) policy.startOver?.();
    this.invalidate(() => false);
  }

  async end(): Promise<void> {
    this.stop.abort(failure("cancelled", `${this.record.name} is no longer monitored`));
    await Promise.all(this.running.values());
    this.prober.close();
  }

  /** Runs `work` in the background, unless the last work under this key is still running. */
  private begin(key: object, work: () => Promise<void>): void {
    if (this.running.has(key)) return;
    const done = work()
      .catch((error: unknown) => {
        if (this.current) this.parts.complain(this.record.name, error);
      })
      .finally(() => this.running.delete(key));
    this.running.set(key, done);
  }

  /** Makes the next tick run a full probe, which also retries the skipped machines that match `mayAnswer`. */
  private invalidate(mayAnswer: (machine: string) => boolean): void {
    const earlier = this.invalidation;
    this.invalidation = earlier ? (machine) => earlier(machine) || mayAnswer(machine) : mayAnswer;
    this.nextProbeAt = 0;
  }

  private async retryOnNewSecrets(): Promise<void> {
    for (const { secrets } = this.parts.sessions; !this.ended; ) {
      await secrets.watch(this.record.name)(this.stop.signal);
      await sleep(TRY_SECRETS_AFTER_MS, this.stop.signal).catch(() => undefined);
      if (this.latest?.status.phase !== "Ready") this.invalidate(() => true);
    }
  }

  private async probe(): Promise<void> {
    if (this.invalidation) this.prober.invalidate(this.invalidation);
    this.invalidation = undefined;
    this.nextProbeAt = Date.now() + this.everyMs;
    const hasChanges = (probe: Probe): boolean => changesSince(this.known, probe, Date.now()).changes.length > 0;
    const latest = await this.prober.probe(hasChanges, this.stop.signal);
    if (!this.current) return;
    const { known, changes } = changesSince(this.known, latest, Date.now());
    [this.known, this.latest] = [known, latest];
    for (const event of changes) this.report(event);
    await this.storePhase(latest);
    for (const policy of this.policies)
      if (policy.onProbe && this.current) await abortable(policy.onProbe(latest), this.stop.signal);
  }

  private async storePhase({ status: { phase, paused } }: Probe): Promise<void> {
    const { store } = this.parts;
    if (paused || !this.current) return;
    const seen = { phase, at: new Date().toISOString() };
    if (store.get(this.record.name).seen?.phase === phase) this.confirmedAt = seen.at;
    else await storeSeen(store, this.record, seen);
  }
}
