// Replacing the CAs, with a roll for each stage.
import { type Call, type RequestOf, refusal } from "@quorate/sdk/internal";
import { type Observed, strangeNodes } from "../../cluster/observation.ts";
import { AUTHORITIES, type ClusterRecord, stored } from "../../cluster/record.ts";
import { hasOtherRoll, reissuing, unfinishedRoll } from "../../cluster/rollout.ts";
import { callOf, isResumed, type Job } from "../../engine/job.ts";
import { type Assessment, assessed } from "../../engine/preview.ts";
import { assertBuilt, awaitReady } from "../../engine/readiness.ts";
import { look } from "../../engine/world.ts";
import { haveOneKey, NAMES } from "../../pki/authorities.ts";
import { beginRotation, nextStage, withLastingAdmin } from "../../pki/rotation.ts";
import { outageOfRoll, PODS_RESTART } from "../../plan/outage.ts";
import { planRoll } from "../../plan/rollout.ts";
import type { Session } from "../../session/session.ts";
import { readOwnAuthorities } from "../../session/sources.ts";
import { acceptReissue, assertRollable, rollOut } from "../rollout/rollout.ts";

async function rotating(record: ClusterRecord, observed: Observed): Promise<ClusterRecord> {
  assertBuilt(record);
  assertRollable(record, observed);
  const present = stored(record, "authorities");
  if (hasOtherRoll(record, "rotate")) {
    const { what, command } = unfinishedRoll(record);
    throw refusal("unfinished", `${record.name} has yet to finish ${what}`, `Finish it with \`${command}\` first.`);
  }
  if (present.rotation) return record;
  return reissuing(record, await beginRotation(record.spec, present, await readOwnAuthorities(record.spec)), true);
}

export async function assessRotation(
  session: Session,
  { until }: RequestOf<"rotate.plan">,
  call: Call,
): Promise<Assessment> {
  const { record } = session;
  const observed = await look(session, call);
  const begun = await rotating(record, observed);
  const next = begun.roll ? begun : reissuing(begun, nextStage(stored(begun, "authorities")));
  const { rotation, ...present } = stored(begun, "authorities");
  const kept = AUTHORITIES.filter((name) => rotation?.others && haveOneKey(present[name], rotation.others[name]));
  const strangers = strangeNodes(observed)
    .map(({ name }) => name)
    .join(", ");
  const losses = [
    next.roll?.restartsPods && PODS_RESTART,
    strangers && `Quorate does not know ${strangers}, which will be cut off unless you give each the new CA`,
    until !== "trust" && "Every kubeconfig from before the rotation stops working",
    outageOfRoll(record),
  ];
  return assessed(
    record,
    {
      steps: planRoll(next, observed),
      partial: next.authorities?.rotation?.stage !== (until ?? "drop"),
      findings: [
        "Each node is restarted once in each stage: to trust both CAs, to take certificates of the new, and to drop the old.",
        ...kept.map((name) => `The cluster file names ${NAMES[name].title} that is in use, so that one stays.`),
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
