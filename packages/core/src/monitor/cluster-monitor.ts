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
/** Each look reads every Node, so a cluster with more than this is looked at less often. */
const NODES_A_LOOK = 200;
/** Time for a user to correct a mistyped password, before the watch adds a failed try of its own. */
const TRY_SECRETS_AFTER_MS = 30_000;

export interface MonitorParts {
  readonly store: Store;
  readonly sessions: Sessions;
  readonly events: EventSink;
  readonly policies: readonly Policy[];
  /** For a fault that no client is there to hear of. */
  complain(cluster: string, error: unknown): void;
}

/** It is no loss if the cluster has gone meanwhile, or the disk is full. */
export async function keepSeen(store: Store, { name, operation }: ClusterRecord, seen: Seen): Promise<void> {
  await store.update(name, phaseSeen(operation.id, seen)).catch(() => undefined);
}

/** One cluster, from the end of an operation to the start of the next. Only an operation changes its record. */
export class ClusterMonitor {
  /** When a look last found the phase that the record has. */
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

  /** Someone else has looked. What they saw is either no news, or worth a look of our own. */
  hear(sight: Probe): void {
    if (sight.status.paused) return;
    const { known, news } = compare(this.known, sight, Date.now());
    if (news.length === 0) this.known = known;
    else this.doubt((name) => sight.status.nodes.some((node) => node.name === name && node.machine !== "unreachable"));
  }

  /** The daemon has been suspended, or the clock has jumped, so nothing that was seen or timed holds. */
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
