import {
  type Call,
  CLUSTER_PATHS,
  FIELDS,
  type FullSpec,
  patienceOf,
  type RequestOf,
  refusal,
  valueAt,
  within,
} from "@quorate/sdk/internal";
import { changesTo, removalsAmong } from "../cluster/changes.ts";
import type { Content } from "../cluster/content.ts";
import { canonicalForm } from "../cluster/digests.ts";
import { withSpec } from "../cluster/membership.ts";
import type { ClusterRecord, Intent } from "../cluster/record.ts";
import { withdrawable, withdrawn } from "../cluster/withdrawal.ts";
import { assessAdoption } from "../operations/adopt/adopt.ts";
import { type LocalFiles, readLocalFiles } from "../operations/apply/local-files.ts";
import { assessChange, mayLoseData, previewFromRecords } from "../operations/apply/preview.ts";
import {
  adopting,
  asRefusal,
  assertNotRebuilding,
  assertUnprotected,
  assertWhole,
  nameIn,
  newRecord,
  restoredRecord,
  scaledSpec,
  specForExisting,
  specForNew,
  specForRecovery,
  upgradedSpec,
} from "../operations/apply/spec.ts";
import { assertUnattended } from "../operations/apply/unattended.ts";
import { assessRenewal } from "../operations/certificates/renew.ts";
import { assessRotation } from "../operations/certificates/rotate.ts";
import { assessPower } from "../operations/power/preview.ts";
import { assessRebuild } from "../operations/recover/preview.ts";
import { assessRepair } from "../operations/repair/preview.ts";
import type { Power } from "../plan/outage.ts";
import { type Session, silent } from "../session/session.ts";
import type { Drivers, Sessions } from "../session/sessions.ts";
import { sourcesOf } from "../session/sources.ts";
import type { Snapshots } from "../snapshots/snapshots.ts";
import { appliedDigest } from "../store/applied.ts";
import type { Store } from "../store/store.ts";
import { type Assessment, finalPlan, type Plan } from "./preview.ts";
import type { Runner } from "./runner.ts";

/** The operations on a cluster that is known by its name alone. */
export type Kind = Power | "scale" | "repair" | "recover" | "restore" | "upgrade" | "renew" | "rotate";
export type RequestFor<K extends Kind> = RequestOf<`cluster.${K}`>;

/** All that it takes to begin an operation. */
export interface Preview {
  /** The record that it starts from. */
  readonly record: ClusterRecord;
  readonly wanted: FullSpec;
  /** What the state folder has yet to get. */
  readonly content?: Content;
  readonly plan: Plan;
  readonly intent: Intent;
}

/** A `start` is about to be carried out, so it looks at the cluster only for what could be lost. */
type Purpose = "plan" | "start";
type Assess = (session: Session, call: Call) => Promise<Assessment>;

/** It may have to verify a large snapshot. */
const ASSESS_WITHIN_MS = 5 * 60_000;

/** These carry out whatever removals the record has, so they begin without those that an earlier operation has left. */
const MOVES_NODES: readonly Kind[] = ["scale", "upgrade", "repair", "recover", "restore"];

/** Someone who has taken a key out of a file may think that it is gone from the cluster. */
function keptUnsaid({ spec }: ClusterRecord, given: unknown): string[] {
  const kept = CLUSTER_PATHS.filter(
    (path) =>
      FIELDS[path].removable &&
      canonicalForm(valueAt(spec, path)) !== undefined &&
      valueAt(given as object, path) === undefined,
  );
  return kept.length > 0
    ? [`The file omits ${kept.join(", ")}, which the cluster keeps. To remove a key, give it as [], {} or false.`]
    : [];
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

  async apply(request: RequestOf<"cluster.plan">, purpose: Purpose = "plan"): Promise<Preview> {
    const stored = this.store.find(nameIn(request.spec) ?? "");
    if (!stored) {
      const wanted = await specForNew(request.spec, request.defaults, this.drivers);
      return this.change(
        "apply",
        await newRecord(wanted, this.drivers, this.store.localPorts()),
        wanted,
        request,
        purpose,
      );
    }
    this.assertFree(stored);
    const wanted = await specForExisting(request.spec, stored, this.drivers);
    const preview = await this.change("apply", stored, wanted, request, purpose);
    const findings = [...keptUnsaid({ ...stored, spec: wanted }, request.spec), ...preview.plan.findings];
    return { ...preview, plan: { ...preview.plan, findings } };
  }

  async of<K extends Kind>(kind: K, given: RequestFor<K>, purpose: Purpose = "plan"): Promise<Preview> {
    // The compiler cannot tell that each kind has its own request.
    const request = given as never;
    const { name } = given;
    if (kind === "restore" && !this.store.find(name)) return this.restoreUnknown(request);
    const stored = this.store.get(name);
    this.assertFree(stored, kind === "recover" || kind === "restore");
    if (["stop", "restart", "drill", "restore"].includes(kind)) assertUnprotected(stored);
    const record = MOVES_NODES.includes(kind) ? withdrawn(stored) : stored;
    const keeping = (assess: Assess): Promise<Preview> => this.assess(stored, record, record.spec, assess);
    const wanting = (spec: unknown): Promise<FullSpec> => specForExisting(spec, record, this.drivers);
    switch (kind) {
      case "scale":
        return this.change(
          kind,
          stored,
          await wanting(await scaledSpec(record, request, this.drivers)),
          request,
          purpose,
        );
      case "upgrade":
        return this.assess(stored, record, await wanting(upgradedSpec(record, request)), async (session, call) =>
          assessChange(kind, session, record, (await this.sessions.sources(session, false, call)).digests, call),
        );
      case "repair":
        return keeping((session, call) => assessRepair(session, this.sessions, request, call));
      case "renew":
        return keeping(assessRenewal);
      case "rotate":
        return keeping((session, call) => assessRotation(session, request, call));
      case "recover":
      case "restore": {
        const { spec } = given as RequestFor<"recover">;
        const wanted = spec === undefined ? record.spec : specForRecovery(record, await wanting(spec));
        return this.assess(stored, record, wanted, (session, call) =>
          assessRebuild(session, this.snapshots, kind, request, call),
        );
      }
      default:
        return keeping((session, call) => assessPower(kind, session, call));
    }
  }

  async adoption(request: RequestOf<"cluster.adopt">): Promise<Preview> {
    const { name, id } = request;
    if (this.store.find(name))
      throw refusal("name-in-use", `The daemon has a cluster named ${name} already`, `See \`quorate status ${name}\`.`);
    const [ids, ports] = [this.store.list().map((each) => each.id), this.store.localPorts()];
    const { record: asking, file, driver } = await adopting(request, this.drivers, ports);
    const { record, plan, intent } = await this.inSession(withSpec(asking, asking.spec), (session, call) =>
      assessAdoption(session, { file, driver, id, ids, ports }, call),
    );
    return { record, wanted: record.spec, plan: finalPlan(plan), intent };
  }

  private assertFree(record: ClusterRecord, rebuilds = false): void {
    this.runner.assertIdle(record);
    if (!rebuilds) assertNotRebuilding(record);
    assertWhole(record);
  }

  private async change(
    kind: "apply" | "scale",
    stored: ClusterRecord,
    wanted: FullSpec,
    { confirm, digest }: Pick<RequestFor<"scale">, "confirm" | "digest">,
    purpose: Purpose,
  ): Promise<Preview> {
    const record = withdrawn(stored);
    const intake = await this.inSession(record, (session, call) =>
      readLocalFiles(session, this.sessions, wanted, call),
    );
    const guarded = stored.spec.protect && wanted.protect;
    const assess: Assess = async (session, call) => {
      const agreesToAll = confirm !== undefined && digest === undefined && !guarded;
      if (purpose === "start" && (agreesToAll || !mayLoseData(record, session.record)))
        return previewFromRecords(kind, record, session.record);
      const found = await assessChange(kind, session, record, sourcesOf(wanted, intake.content).digests, call);
      if (kind === "apply") await assertUnattended(session, call);
      return found;
    };
    return this.assess(stored, record, wanted, assess, intake);
  }

  private async restoreUnknown(request: RequestOf<"cluster.restore">): Promise<Preview> {
    const { cluster, content } = await this.snapshots.open(request.name, request.snapshot);
    const saved = { ...cluster, applied: content && appliedDigest(content) };
    const record = await restoredRecord(saved, request, this.drivers, this.store.localPorts());
    const assess: Assess = (session, call) => assessRebuild(session, this.snapshots, "restore", request, call);
    return { ...(await this.assess(record, record, record.operation.wanted ?? record.spec, assess)), content };
  }

  /** `record` is `stored` without the removals that an earlier operation has left. */
  private async assess(
    stored: ClusterRecord,
    record: ClusterRecord,
    wanted: FullSpec,
    assess: Assess,
    intake?: LocalFiles,
  ): Promise<Preview> {
    const draft = withSpec({ ...record, ...intake?.inputs }, wanted);
    const { plan, intent } = await this.inSession(draft, assess);
    const keys = changesTo(stored, wanted);
    const changes = [...keys.map(({ field: _field, ...change }) => change), ...(intake?.changes ?? [])];
    const staying = withdrawable(stored)
      .filter(({ name }) => record !== stored && !plan.removes.includes(name))
      .map(({ name }) => name);
    const findings = [
      ...(staying.length > 0 ? [`The unfinished removal of ${staying.join(", ")} is withdrawn.`] : []),
      ...plan.findings,
    ];
    return {
      record,
      wanted,
      content: intake?.content,
      plan: finalPlan({ ...plan, findings, changes, losses: [...plan.losses, ...removalsAmong(keys)] }),
      intent: { ...intent, inputs: intake?.inputs },
    };
  }

  private async inSession<T>(record: ClusterRecord, work: (session: Session, call: Call) => Promise<T>): Promise<T> {
    const session = await this.sessions.open(record);
    return within(ASSESS_WITHIN_MS * patienceOf(record.spec), undefined, (signal) => work(session, silent(signal)))
      .catch(asRefusal)
      .finally(() => session.close());
  }
}
