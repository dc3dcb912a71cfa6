// Replacing the CAs, with a roll for each stage.
import { type Call, type RequestOf, refusal } from "@quorate/sdk/internal";
import { type Observation, unmanagedNodes } from "../../cluster/observation.ts";
import { CA_NAMES, type ClusterRecord, stored } from "../../cluster/record.ts";
import { hasOtherRollout, reissuing, unfinishedRollout } from "../../cluster/rollout.ts";
import { callOf, isResumed, type Job } from "../../engine/job.ts";
import { type Assessment, assessed } from "../../engine/preview.ts";
import { assertBuilt, awaitReady } from "../../engine/readiness.ts";
import { observeForPlan } from "../../engine/world.ts";
import { CA_INFO, haveOneKey } from "../../pki/authorities.ts";
import { beginRotation, nextStage, withLastingAdmin } from "../../pki/rotation.ts";
import { outageOfRollout, PODS_RESTART } from "../../plan/outage.ts";
import { planRollout } from "../../plan/rollout.ts";
import type { Session } from "../../session/session.ts";
import { readUserCAs } from "../../session/sources.ts";
import { acceptReissue, assertCanRollOut, rollOut } from "../rollout/rollout.ts";

async function rotating(record: ClusterRecord, observed: Observation): Promise<ClusterRecord> {
  assertBuilt(record);
  assertCanRollOut(record, observed);
  const present = stored(record, "authorities");
  if (hasOtherRollout(record, "rotate")) {
    const { what, command } = unfinishedRollout(record);
    throw refusal("unfinished", `${record.name} has yet to finish ${what}`, `Finish it with \`${command}\` first.`);
  }
  if (present.rotation) return record;
  return reissuing(record, await beginRotation(record.spec, present, await readUserCAs(record.spec)), true);
}

export async function assessRotation(
  session: Session,
  { until }: RequestOf<"rotate.plan">,
  call: Call,
): Promise<Assessment> {
  const { record } = session;
  const observed = await observeForPlan(session, call);
  const begun = await rotating(record, observed);
  const next = begun.roll ? begun : reissuing(begun, nextStage(stored(begun, "authorities")));
  const { rotation, ...present } = stored(begun, "authorities");
  const kept = CA_NAMES.filter((name) => rotation?.others && haveOneKey(present[name], rotation.others[name]));
  const strangers = unmanagedNodes(observed)
    .map(({ name }) => name)
    .join(", ");
  const losses = [
    next.roll?.restartsPods && PODS_RESTART,
    strangers && `Quorate does not know ${strangers}, which will be cut off unless you give each the new CA`,
    until !== "trust" && "Every kubeconfig from before the rotation stops working",
    outageOfRollout(record),
  ];
  return assessed(
    record,
    {
      steps: planRollout(next, observed),
      partial: next.authorities?.rotation?.stage !== (until ?? "drop"),
      findings: [
        "Each node is restarted once in each stage: to trust both CAs, to take certificates of the new, and to drop the old.",
        ...kept.map((name) => `The cluster file names ${CA_INFO[name].title} that is in use, so that one stays.`),
      ],
      loss: losses,
    },
    { until },
  );
}

export async function rotate(job: Job): Promise<void> {
  const { session, world } = job;
  const call = callOf(job);
  const { until } = job.stored.operation.intent ?? {};
  if (!isResumed(job)) await acceptReissue(job, await rotating(session.record, await world.observe(call)));
  for (let stage = session.record.authorities?.rotation?.stage; stage; ) {
    call.progress(`rotation: ${stage}`);
    await rollOut(job);
    const authorities = await withLastingAdmin(session.record.spec, stored(session.record, "authorities"));
    const rests = stage !== "drop" && (until === "trust" || until === stage);
    const next = rests ? authorities : nextStage(authorities);
    stage = rests ? undefined : next.rotation?.stage;
    await session.save((record) => (stage ? reissuing(record, next) : { ...record, authorities: next }));
  }
  await world.settle();
  await awaitReady(job);
}
