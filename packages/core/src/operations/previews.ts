import {
  type Call,
  type FullSpec,
  patienceOf,
  type ReplyOf,
  type RequestOf,
  refusal,
  within,
} from "@quorate/sdk/internal";
import { leaversIn, withSpec } from "../cluster/membership.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { assertBundleFits } from "../host/preflight.ts";
import { type Session, silent } from "../machine/session.ts";
import { readOwnAuthorities, readSources } from "../machine/sources.ts";
import { outageOfRoll } from "../plan/outage.ts";
import type { Store } from "../store/store.ts";
import {
  adopting,
  asRefusal,
  assertNotRebuilding,
  assertSameSettings,
  assertWhole,
  nameIn,
  newRecord,
  restoredRecord,
  scaledSpec,
  specForExisting,
  specForNew,
  upgradedSpec,
} from "./admission.ts";
import { assessAdoption } from "./adopt.ts";
import { assessRebuild } from "./assess-rebuild.ts";
import { assessRepair } from "./assess-repair.ts";
import { type Assessment, assessed, volumesLost } from "./assessment.ts";
import { propose } from "./converge.ts";
import type { Drivers, Sessions } from "./drivers.ts";
import { preflight } from "./preflight.ts";
import { assessRenewal } from "./renew.ts";
import { assessRotation } from "./rotate.ts";
import type { Runner } from "./runner.ts";
import type { Snapshots } from "./snapshots.ts";
import { assertUnattended } from "./unattended.ts";
import { assertEtcdUpgradable } from "./upgrade.ts";
import { look } from "./world.ts";

/** The operations that say what they have found before they begin. */
export type Mending = "repair" | "recover" | "restore" | "upgrade" | "renew" | "rotate";
export type MendingRequest = RequestOf<"cluster.repair"> &
  Partial<RequestOf<"cluster.restore"> & RequestOf<"cluster.upgrade"> & RequestOf<"cluster.rotate">>;

/** The record that an operation would start from, and the spec that it would want. */
interface Start {
  readonly record: ClusterRecord;
  readonly wanted: FullSpec;
}

const PLAN_WITHIN_MS = 50_000;
/** It may have to verify a large snapshot. */
const ASSESS_WITHIN_MS = 5 * 60_000;

async function planOf(session: Session, record: ClusterRecord, call: Call): Promise<ReplyOf<"cluster.plan">> {
  const { digests } = await readSources(session.record.spec);
  const observed = await look(session, call);
  const { steps, later, partial } = propose(session, record, observed, digests);
  if (record.borrowed) await preflight(session, observed, undefined, call, () => undefined);
  else await assertEtcdUpgradable(session.record, observed);
  if (!record.borrowed && steps.some(({ title }) => title === "install")) await assertBundleFits(session.record);
  if (!record.authorities) await readOwnAuthorities(session.record.spec);
  const removes = leaversIn(session.record);
  const lostVolumes = await volumesLost(session, observed, removes, call);
  return { cluster: record.name, steps: [...steps, ...later], partial, removes, lostVolumes };
}

async function assessUpgrade(session: Session, record: ClusterRecord, call: Call): Promise<Assessment> {
  const { steps, partial } = await planOf(session, record, call);
  const { roll, spec } = session.record;
  const findings = roll?.from ? [`${record.name} goes from ${roll.from} to ${spec.kubernetes?.version}.`] : [];
  return assessed(record, { steps, partial, findings, loss: roll && outageOfRoll(record) });
}

/** The requests that say what an operation would do. They change nothing. */
export class Previews {
  constructor(
    private readonly store: Store,
    private readonly drivers: Drivers,
    private readonly sessions: Sessions,
    private readonly runner: Runner,
    private readonly snapshots: Snapshots,
  ) {}

  async apply({ spec, defaults }: RequestOf<"cluster.plan">): Promise<ReplyOf<"cluster.plan">> {
    const existing = this.store.find(nameIn(spec) ?? "");
    const created = async (wanted: FullSpec): Promise<Start> => ({
      wanted,
      record: await newRecord(wanted, this.drivers, []),
    });
    const start = await (existing
      ? this.changed(existing, spec)
      : created(await specForNew(spec, defaults, this.drivers)));
    return this.looking(start, PLAN_WITHIN_MS, async (session, call) => {
      const plan = await planOf(session, start.record, call);
      await assertUnattended(session, call);
      return plan;
    });
  }

  async scale(request: RequestOf<"scale.plan">): Promise<ReplyOf<"scale.plan">> {
    const record = this.store.get(request.name);
    const start = await this.changed(record, await scaledSpec(record, request, this.drivers));
    return this.looking(start, PLAN_WITHIN_MS, (session, call) => planOf(session, record, call));
  }

  async mending(kind: Mending, request: MendingRequest): Promise<Assessment & Start> {
    const start = await this.startOf(kind, request);
    const assess = (session: Session, call: Call): Promise<Assessment> => {
      if (kind === "repair") return assessRepair(session, request, call);
      if (kind === "upgrade") return assessUpgrade(session, start.record, call);
      if (kind === "renew") return assessRenewal(session, call);
      if (kind === "rotate") return assessRotation(session, request, call);
      return assessRebuild(session, this.snapshots, kind, request, call);
    };
    return { ...(await this.looking(start, ASSESS_WITHIN_MS * patienceOf(start.wanted), assess)), ...start };
  }

  async adoption(request: RequestOf<"cluster.adopt">): Promise<Assessment & { record: ClusterRecord }> {
    const { name, id } = request;
    if (this.store.find(name))
      throw refusal("name-in-use", `The daemon has a cluster named ${name} already`, `See \`quorate status ${name}\`.`);
    const [ids, ports] = [this.store.list().map((each) => each.id), this.store.localPorts()];
    const { record, file, driver } = await adopting(request, this.drivers, ports);
    return this.looking({ record, wanted: record.spec }, ASSESS_WITHIN_MS * patienceOf(record.spec), (session, call) =>
      assessAdoption(session, { file, driver, id, ids, ports }, call),
    );
  }

  private async startOf(kind: Mending, request: MendingRequest): Promise<Start> {
    const { name, snapshot = "", version = "" } = request;
    if (kind === "restore" && !this.store.find(name)) return this.restored({ ...request, snapshot });
    const record = this.store.get(name);
    const rebuilds = kind === "recover" || kind === "restore";
    const spec = kind === "upgrade" ? upgradedSpec(record, { ...request, version }) : request.spec;
    const start = await this.changed(record, spec, rebuilds);
    if (rebuilds) assertSameSettings(record, start.wanted);
    return start;
  }

  private async changed(record: ClusterRecord, spec: unknown, rebuilds = false): Promise<Start> {
    this.runner.assertIdle(record);
    if (!rebuilds) assertNotRebuilding(record);
    assertWhole(record);
    return { record, wanted: spec === undefined ? record.spec : await specForExisting(spec, record, this.drivers) };
  }

  private async restored(request: RequestOf<"cluster.restore">): Promise<Start> {
    const { cluster } = await this.snapshots.open(request.name, request.snapshot);
    const taken = this.store.localPorts();
    const record = await restoredRecord(cluster, request, this.drivers, taken);
    return { record, wanted: record.operation.wanted ?? record.spec };
  }

  private async looking<T>(
    { record, wanted }: Start,
    withinMs: number,
    work: (session: Session, call: Call) => Promise<T>,
  ): Promise<T> {
    const session = await this.sessions.open(withSpec(record, wanted));
    return within(withinMs, undefined, (signal) => work(session, silent(signal)))
      .catch(asRefusal)
      .finally(() => session.close());
  }
}
