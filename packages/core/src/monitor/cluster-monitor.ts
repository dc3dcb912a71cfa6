import { setMaxListeners } from "node:events";
import {
  abortable,
  failure,
  messageOf,
  type Operation,
  patienceOf,
  renewalMarginOf,
  repairPolicyOf,
  sleep,
  snapshotIntervalOf,
  WATCH,
} from "@quorate/sdk/internal";
import type { ClusterRecord } from "../cluster/record.ts";
import { type EventSink, type Report, reporter } from "../engine/events.ts";
import { keepSeen } from "../engine/seen.ts";
import type { Sessions } from "../session/sessions.ts";
import type { Snapshots } from "../snapshots/snapshots.ts";
import type { Store } from "../store/store.ts";
import { dueForRenewal, isHeldBack, renewalPause } from "./auto-renew.ts";
import { AutoRepair, type Repairs } from "./auto-repair.ts";
import { Prober } from "./prober.ts";
import type { SnapshotOutcomes } from "./snapshot-outcomes.ts";
import { SnapshotSchedule } from "./snapshot-schedule.ts";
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
  readonly snapshots: Snapshots;
  readonly repairs: Repairs;
  renew(request: { name: string; confirm: string }): Promise<Operation>;
  /** For a fault that no client is there to hear of. */
  complain(cluster: string, error: unknown): void;
}

type Chore = "look" | "snapshot";

/** One cluster, from the end of an operation to the start of the next. Only an operation changes its record. */
export class ClusterMonitor {
  /** When a look last found the phase that the record has. */
  confirmedAt: string | undefined;
  private readonly stop = new AbortController();
  private readonly chores = new Map<Chore, Promise<void>>();
  private readonly everyMs: number;
  private readonly report: Report;
  private readonly lookout: Prober;
  private readonly autoRepair: AutoRepair | undefined;
  private readonly schedule: SnapshotSchedule | undefined;
  private nextLook: number;
  private nextRenewal = 0;
  private sight: Probe | undefined;
  private doubts: ((machine: string) => boolean) | undefined;

  constructor(
    private readonly record: ClusterRecord,
    public known: KnownFacts,
    private readonly parts: MonitorParts,
    outcomes: SnapshotOutcomes,
  ) {
    const { id, name, spec, nodes } = record;
    const [policy, interval] = [repairPolicyOf(spec), snapshotIntervalOf(spec)];
    setMaxListeners(0, this.stop.signal);
    this.everyMs = LOOK_EVERY_MS * Math.max(patienceOf(spec), nodes.length / NODES_A_LOOK);
    this.nextLook = Date.now() + this.everyMs;
    this.report = reporter(parts.events, { id: WATCH, cluster: name, clusterId: id });
    this.lookout = new Prober(record, parts.sessions);
    this.autoRepair = policy && new AutoRepair(record, policy, parts.repairs, this.report);
    this.schedule = interval ? new SnapshotSchedule(record, interval, { ...parts, outcomes }, this.report) : undefined;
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
    const { sight, schedule } = this;
    if (Date.now() >= this.nextLook) this.begin("look", () => this.look());
    if (sight && schedule) this.begin("snapshot", () => schedule.advance(sight, this.stop.signal));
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
    this.autoRepair?.startOver();
    this.schedule?.startOver();
    this.doubt(() => false);
  }

  async end(): Promise<void> {
    this.stop.abort(failure("cancelled", `${this.record.name} is no longer watched`));
    await Promise.all(this.chores.values());
    this.lookout.close();
  }

  private begin(chore: Chore, work: () => Promise<void>): void {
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
    if (this.autoRepair) await abortable(this.autoRepair.consider(sight.observed), this.stop.signal);
    await this.notePhase(sight);
    await this.renewIfDue(sight);
  }

  private async renewIfDue({ status: { certificates } }: Probe): Promise<void> {
    const { record, report } = this;
    const margin = renewalMarginOf(record.spec);
    const due = margin && Date.now() >= this.nextRenewal && dueForRenewal(record, certificates, margin, Date.now());
    if (!due || !this.current) return;
    const why = `the certificate of ${due.name} expires at ${due.expiresAt}`;
    this.nextRenewal = Date.now() + renewalPause(margin);
    if (isHeldBack(record))
      return report({
        type: "renewal.failed",
        message: `${why}, but an upgrade, a change or a rotation is unfinished`,
      });
    const started = this.parts.renew({ name: record.name, confirm: record.id }).then(
      ({ id }) => report({ type: "renewal.started", message: `renewing in operation ${id}, since ${why}` }),
      (error: unknown) => report({ type: "renewal.failed", message: `${why}: ${messageOf(error)}` }),
    );
    await abortable(started, this.stop.signal);
  }

  private async notePhase({ status: { phase, paused } }: Probe): Promise<void> {
    const { store } = this.parts;
    if (paused || !this.current) return;
    const seen = { phase, at: new Date().toISOString() };
    if (store.get(this.record.name).seen?.phase === phase) this.confirmedAt = seen.at;
    else await keepSeen(store, this.record, seen);
  }
}
