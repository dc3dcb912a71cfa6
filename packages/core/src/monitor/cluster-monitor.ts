import { setMaxListeners } from "node:events";
import { abortable, failure, patienceOf, sleep, WATCH } from "@quorate/sdk/internal";
import type { ClusterRecord, Seen } from "../cluster/record.ts";
import { phaseSeen } from "../cluster/transitions/operation.ts";
import { type EventSink, type Report, reporter } from "../engine/events.ts";
import type { Sessions } from "../session/sessions.ts";
import type { Store } from "../store/store.ts";
import type { Policy, PolicyRun } from "./policy.ts";
import { Prober } from "./prober.ts";
import { compare, type KnownFacts, type Probe } from "./status-changes.ts";

const LOOK_EVERY_MS = 10_000;
/** Each probe reads every Node, so a cluster with more nodes than this is probed less often. */
const NODES_A_LOOK = 200;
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
export async function keepSeen(store: Store, { name, operation }: ClusterRecord, seen: Seen): Promise<void> {
  await store.update(name, phaseSeen(operation.id, seen)).catch(() => undefined);
}

/** Monitors one cluster between two operations, during which its spec and nodes cannot change. */
export class ClusterMonitor {
  /** When a probe last confirmed the record's phase. */
  confirmedAt: string | undefined;
  private readonly stop = new AbortController();
  private readonly chores = new Map<object, Promise<void>>();
  private readonly everyMs: number;
  private readonly report: Report;
  private readonly lookout: Prober;
  private readonly policies: readonly PolicyRun[];
  private nextLook: number;
  private sight: Probe | undefined;
  private doubts: ((machine: string) => boolean) | undefined;

  constructor(
    private readonly record: ClusterRecord,
    public known: KnownFacts,
    private readonly parts: MonitorParts,
  ) {
    const { id, name, spec, nodes } = record;
    setMaxListeners(0, this.stop.signal);
    this.everyMs = LOOK_EVERY_MS * Math.max(patienceOf(spec), nodes.length / NODES_A_LOOK);
    this.nextLook = Date.now() + this.everyMs;
    this.report = reporter(parts.events, { id: WATCH, cluster: name, clusterId: id });
    this.lookout = new Prober(record, parts.sessions);
    this.policies = parts.policies.flatMap((policy) => policy.start(record, this.report) ?? []);
    void this.heedSecrets();
  }

  get ended(): boolean {
    return this.stop.signal.aborted;
  }

  /** False once an operation has begun, or the cluster is gone. */
  get current(): boolean {
    return !this.ended && this.parts.store.find(this.record.name)?.operation.id === this.record.operation.id;
  }

  tick(): void {
    const { sight } = this;
    if (Date.now() >= this.nextLook) this.begin(this.lookout, () => this.look());
    for (const policy of this.policies)
      if (sight && policy.onTick) this.begin(policy, async () => policy.onTick?.(sight, this.stop.signal));
  }

  /** Takes the result of a `status` request, and probes again at once if it shows a change. */
  hear(sight: Probe): void {
    if (sight.status.paused) return;
    const { known, news } = compare(this.known, sight, Date.now());
    if (news.length === 0) this.known = known;
    else this.doubt((name) => sight.status.nodes.some((node) => node.name === name && node.machine !== "unreachable"));
  }

  /** Discards the last probe and all timers, after the daemon was suspended or the clock jumped. */
  startOver(): void {
    this.sight = undefined;
    for (const policy of this.policies) policy.startOver?.();
    this.doubt(() => false);
  }

  async end(): Promise<void> {
    this.stop.abort(failure("cancelled", `${this.record.name} is no longer watched`));
    await Promise.all(this.chores.values());
    this.lookout.close();
  }

  /** Runs `work` in the background, unless the last work under this key is still running. */
  private begin(chore: object, work: () => Promise<void>): void {
    if (this.chores.has(chore)) return;
    const done = work().catch((error: unknown) => {
      if (this.current) this.parts.complain(this.record.name, error);
    });
    this.chores.set(
      chore,
      done.finally(() => this.chores.delete(chore)),
    );
  }

  /** Makes the next tick run a full probe, which also retries the skipped machines that match `mayAnswer`. */
  private doubt(mayAnswer: (machine: string) => boolean): void {
    const earlier = this.doubts;
    this.doubts = earlier ? (machine) => earlier(machine) || mayAnswer(machine) : mayAnswer;
    this.nextLook = 0;
  }

  private async heedSecrets(): Promise<void> {
    for (const { secrets: vault } = this.parts.sessions; !this.ended; ) {
      await vault.watch(this.record.name)(this.stop.signal);
      await sleep(TRY_SECRETS_AFTER_MS, this.stop.signal).catch(() => undefined);
      if (this.sight?.status.phase !== "Ready") this.doubt(() => true);
    }
  }

  private async look(): Promise<void> {
    if (this.doubts) this.lookout.invalidate(this.doubts);
    this.doubts = undefined;
    this.nextLook = Date.now() + this.everyMs;
    const isNews = (sight: Probe): boolean => compare(this.known, sight, Date.now()).news.length > 0;
    const sight = await this.lookout.probe(isNews, this.stop.signal);
    if (!this.current) return;
    const { known, news } = compare(this.known, sight, Date.now());
    [this.known, this.sight] = [known, sight];
    for (const event of news) this.report(event);
    await this.notePhase(sight);
    for (const policy of this.policies)
      if (policy.onProbe && this.current) await abortable(policy.onProbe(sight), this.stop.signal);
  }

  private async notePhase({ status: { phase, paused } }: Probe): Promise<void> {
    const { store } = this.parts;
    if (paused || !this.current) return;
    const seen = { phase, at: new Date().toISOString() };
    if (store.get(this.record.name).seen?.phase === phase) this.confirmedAt = seen.at;
    else await keepSeen(store, this.record, seen);
  }
}
