// Replaces every key on a server's disk: the CAs, the service account key and the Secrets' key, with one rollout for each stage.

import { type RequestOf, refusal } from "@quorate/sdk/internal";
import { assertBuilt } from "../../cluster/guards.ts";
import { type Observation, unmanagedNodes } from "../../cluster/observation.ts";
import { CA_NAMES, type ClusterRecord } from "../../cluster/record.ts";
import { required } from "../../cluster/record-access.ts";
import { hasOtherRollout, unfinishedRollout, withReissue } from "../../cluster/rollout.ts";
import { withNewKey } from "../../cluster/secret-keys.ts";
import { rotationAdvanced, rotationStopped } from "../../cluster/transitions/rollout.ts";
import type { Job } from "../../engine/job.ts";
import type { ClusterView, OperationType, Preview } from "../../engine/operation-type.ts";
import { awaitReady } from "../../engine/readiness.ts";
import { observeForPlan } from "../../observe/planning.ts";
import { CA_INFO, haveOneKey } from "../../pki/authorities.ts";
import { beginRotation, nextStage, withLastingAdmin } from "../../pki/rotation.ts";
import { outageOfRollout, PODS_RESTART } from "../../plan/outage.ts";
import { planRollout } from "../../plan/rollout.ts";
import { readUserCAs } from "../../session/sources.ts";
import { assertCanRollOut, rollOut } from "../rollout/rollout.ts";

interface Rotating {
  /** The stage after which the rotation pauses. */
  readonly until?: RequestOf<"rotate.plan">["until"];
}

async function rotating(record: ClusterRecord, observed: Observation): Promise<ClusterRecord> {
  assertBuilt(record);
  assertCanRollOut(record, observed);
  const present = required(record, "authorities");
  if (hasOtherRollout(record, "rotate")) {
    const { what, command } = unfinishedRollout(record);
    throw refusal("unfinished", `${record.name} has yet to finish ${what}`, `Finish it with \`${command}\` first.`);
  }
  if (present.rotation) return record;
  const begun = await beginRotation(record.spec, present, await readUserCAs(record.spec));
  return withNewKey(withReissue(record, begun, true));
}

async function preview(
  { session, call }: ClusterView,
  { until }: RequestOf<"rotate.plan">,
): Promise<Preview<Rotating>> {
  const { record } = session;
  const observed = await observeForPlan(session, call);
  const begun = await rotating(record, observed);
  const next = begun.roll ? begun : rotationAdvanced(nextStage(required(begun, "authorities")))(begun);
  const { rotation, ...present } = required(begun, "authorities");
  const kept = CA_NAMES.filter((name) => rotation?.others && haveOneKey(present[name], rotation.others[name]));
  const unmanaged = unmanagedNodes(observed).map(({ name }) => name);
  const losses = [
    next.roll?.restartsPods && PODS_RESTART,
    until !== "trust" && "Every service account token that was copied out of the cluster stops working",
    unmanaged.length > 0 &&
      `Quorate does not know ${unmanaged.join(", ")}, which will be cut off unless you give each the new CA`,
    until !== "trust" && "Every kubeconfig from before the rotation stops working",
    outageOfRollout(record),
  ];
  return {
    steps: planRollout(next, observed),
    partial: next.authorities?.rotation?.stage !== (until ?? "drop"),
    findings: [
      "Each node is restarted once in each stage: to trust both CAs, to take certificates of the new, and to drop the old.",
      "The service account key and the Secrets' key are replaced too. Workloads restart after each of the first two stages.",
      ...kept.map((name) => `The cluster file names ${CA_INFO[name].title} that is in use, so that one stays.`),
    ],
    losses,
    intent: { until },
  };
}

async function run(job: Job<Rotating>): Promise<void> {
  const { until } = job.intent;
  if (!job.isResumed) await job.accept(await rotating(job.record, await job.observe()));
  for (let stage = job.record.authorities?.rotation?.stage; stage; ) {
    job.call.progress(`rotation: ${stage}`);
    await rollOut(job);
    const pki = await withLastingAdmin(job.record.spec, required(job.record, "authorities"));
    const pauses = stage !== "drop" && (until === "trust" || until === stage);
    const next = pauses ? pki : nextStage(pki);
    stage = pauses ? undefined : next.rotation?.stage;
    await job.commit(stage ? rotationAdvanced(next) : rotationStopped(next));
  }
  await job.refreshForward();
  await awaitReady(job);
}

export const rotate: OperationType<"rotate", Rotating> = { kind: "rotate", allowedWhile: ["protected"], preview, run };
