// What a create, an apply, a scale or an upgrade would do and lose.
import type { Call } from "@quorate/sdk/internal";
import { changesTo } from "../../cluster/changes.ts";
import { nodesBeingRemoved } from "../../cluster/membership.ts";
import type { ClusterRecord } from "../../cluster/record.ts";
import { hasOtherRollout, rolloutTo, unfinishedRollout } from "../../cluster/rollout.ts";
import { type Assessment, assessed, nodesLost, nodesToDestroy, podsLost, volumesLost } from "../../engine/preview.ts";
import { observeForPlan } from "../../engine/world.ts";
import { assertPlanKeepsEdits } from "../../kubeadm/hand-edits.ts";
import { assertBundleFits } from "../../node/preflight.ts";
import { outageOfRollout, PODS_RESTART } from "../../plan/outage.ts";
import type { Digests } from "../../plan/planning.ts";
import type { Session } from "../../session/session.ts";
import { readUserCAs } from "../../session/sources.ts";
import { outageAfterRemovals, propose } from "./converge.ts";
import { preflight } from "./preflight.ts";
import { assertUnprotected } from "./spec.ts";
import { assertDriverRunsNone } from "./unrecorded.ts";
import { assertEtcdUpgradable } from "./upgrade.ts";

export type Change = "apply" | "scale" | "upgrade";

/** Whether finishing the record's roll is what this request is for. An adoption leaves its roll to the next apply. */
function asksToFinish(kind: Change, record: ClusterRecord, draft: ClusterRecord): boolean {
  const { from, takesOver } = record.roll ?? {};
  if (kind === "scale" || hasOtherRollout(record, "apply")) return false;
  return !!takesOver || (kind === "upgrade" ? from !== undefined : changesTo(record, draft.spec).length === 0);
}

/** What the records alone say. `draft` is `record` with the wanted spec and inputs. */
export function previewFromRecords(kind: Change, record: ClusterRecord, draft: ClusterRecord): Assessment {
  const roll = rolloutTo(record, draft.spec, draft.reloads);
  const earlier = record.roll && unfinishedRollout(record).what;
  const asked = asksToFinish(kind, record, draft);
  return assessed(record, {
    steps: [],
    partial: true,
    findings: [
      ...(earlier && asked ? [`This finishes ${earlier}.`] : []),
      ...(roll?.from && !record.roll?.from
        ? [`${record.name} goes from ${roll.from} to ${draft.spec.kubernetes?.version}.`]
        : []),
    ],
    loss: [
      nodesLost(record, nodesToDestroy(draft)),
      earlier && !asked && `This also finishes ${earlier}`,
      roll?.restartsPods && PODS_RESTART,
      roll && outageOfRollout(record),
    ],
    removes: nodesBeingRemoved(draft),
  });
}

/** Only the cluster can say which pods and volumes would be lost, where nodes leave or are drained. */
export const mayLoseData = (record: ClusterRecord, draft: ClusterRecord): boolean =>
  nodesToDestroy(draft).length > 0 || rolloutTo(record, draft.spec)?.from !== undefined;

export async function assessChange(
  kind: Change,
  session: Session,
  record: ClusterRecord,
  digests: Digests,
  call: Call,
): Promise<Assessment> {
  const { findings, losses, removes } = previewFromRecords(kind, record, session.record).plan;
  const leave = nodesToDestroy(session.record);
  await assertDriverRunsNone(session, call);
  const observed = await observeForPlan(session, call);
  const { steps: first, later, partial } = propose(session, record, observed, digests);
  if (record.borrowed) await preflight(session, observed, undefined, call, () => undefined);
  else await assertEtcdUpgradable(session.record, observed);
  if (!record.borrowed && first.some(({ title }) => title === "install")) await assertBundleFits(session.record);
  if (!record.authorities) await readUserCAs(session.record.spec);
  const steps = [...first, ...later];
  await assertPlanKeepsEdits(session, steps, call);
  const lostVolumes = await volumesLost(session, observed, leave, call);
  if (session.record.spec.protect && leave.length > 0 && record.stage === "built") {
    if (!observed.kubeNodes) assertUnprotected(record, ", and its API cannot say which volumes this would lose");
    if (lostVolumes.length > 0) assertUnprotected(record, `, and this would lose ${lostVolumes.join(", ")}`);
  }
  return assessed(record, {
    steps,
    partial,
    findings,
    loss: [
      ...losses,
      leave.length > 0 && outageAfterRemovals(session.record, observed),
      await podsLost(session, observed, { steps, leave }, call),
    ],
    removes,
    lostVolumes,
  });
}
