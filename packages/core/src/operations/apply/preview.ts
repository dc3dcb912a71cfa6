// What a create, an apply, a scale or an upgrade would do and lose.

import type { Call } from "@quorate/sdk/internal";
import { assertAddonsFit } from "../../addons/checks.ts";
import { addonsLost } from "../../cluster/addons.ts";
import { changesTo } from "../../cluster/changes.ts";
import { droppedReleases, releasesLost } from "../../cluster/charts.ts";
import { assertUnprotected } from "../../cluster/guards.ts";
import { nodesBeingRemoved } from "../../cluster/membership.ts";
import { type Observation, unmanagedNodes } from "../../cluster/observation.ts";
import type { ClusterRecord, Leg } from "../../cluster/record.ts";
import { namesOf } from "../../cluster/record-access.ts";
import { hasOtherRollout, rolloutTo, unfinishedRollout } from "../../cluster/rollout.ts";
import { protectionsLost } from "../../cluster/security.ts";
import {
  nodesLost,
  nodesToDestroy,
  nodesToWipe,
  podsLost,
  volumesLost,
  volumesUninstalled,
} from "../../engine/losses.ts";
import type { Preview } from "../../engine/operation-type.ts";
import { assertPlanKeepsEdits } from "../../kubeadm/hand-edits.ts";
import { assertBundleFits } from "../../node/preflight.ts";
import { observeForPlan } from "../../observe/planning.ts";
import { stepsOf } from "../../plan/graph.ts";
import { outageOfRollout, PODS_RESTART } from "../../plan/outage.ts";
import type { Digests } from "../../plan/planning.ts";
import { joinedNodes } from "../../plan/rollout.ts";
import type { Session } from "../../session/session.ts";
import { readUserCAs } from "../../session/sources.ts";
import { outageAfterRemovals, propose } from "./converge.ts";
import { preflight } from "./preflight.ts";
import { assertEtcdUpgradable, describeRoute } from "./route.ts";
import { assertDriverRunsNone } from "./unrecorded.ts";

type Change = "apply" | "scale" | "upgrade" | "secure" | "addons";

/** Whether the request's purpose is to finish the pending rollout. An adoption leaves its rollout to the next apply. */
function asksToFinish(kind: Change, record: ClusterRecord, draft: ClusterRecord): boolean {
  const { from, takesOver } = record.roll ?? {};
  if (kind === "scale" || hasOtherRollout(record, "apply")) return false;
  return !!takesOver || (kind === "upgrade" ? from !== undefined : changesTo(record, draft.spec).length === 0);
}

const uninstalledBy = (kind: Change, draft: ClusterRecord): string[] =>
  kind === "apply" || kind === "scale" ? droppedReleases(draft) : [];

/** A preview that does not contact the cluster. `draft` is `record` with the wanted spec and inputs. */
export function previewFromRecords(kind: Change, record: ClusterRecord, draft: ClusterRecord): Preview {
  const rollout = rolloutTo(record, draft.spec, draft.reloads);
  const earlier = record.roll && unfinishedRollout(record).what;
  const asked = asksToFinish(kind, record, draft);
  return {
    steps: [],
    partial: true,
    findings: earlier && asked ? [`This finishes ${earlier}.`] : [],
    losses: [
      nodesLost(record, nodesToDestroy(draft)),
      releasesLost(uninstalledBy(kind, draft)),
      protectionsLost(record.spec, draft.spec),
      ...addonsLost(record, draft.spec),
      earlier && !asked && `This also finishes ${earlier}`,
      rollout?.restartsPods && PODS_RESTART,
      rollout && outageOfRollout(record),
    ],
    removes: nodesBeingRemoved(draft),
  };
}

/** True if nodes or releases go, or nodes are drained or first verified. Only the cluster can say what is lost. */
export function mayLoseData(record: ClusterRecord, draft: ClusterRecord): boolean {
  const { from, certifiesKubelets } = rolloutTo(record, draft.spec) ?? {};
  return (
    [...nodesBeingRemoved(draft), ...droppedReleases(draft)].length > 0 || from !== undefined || !!certifiesKubelets
  );
}

function logsLost({ roll: rollout }: ClusterRecord, observed: Observation): string | undefined {
  const byHand = namesOf(unmanagedNodes(observed)).join(", ");
  if (!rollout?.certifiesKubelets || !byHand) return undefined;
  return `\`kubectl logs\` and \`exec\` stop working on ${byHand}, until the kubelet there has \`serverTLSBootstrap: true\``;
}

/** `session` is the draft's, at the first leg of any `route`. `record` is the cluster before the change. */
export async function previewChange(
  kind: Change,
  session: Session,
  record: ClusterRecord,
  route: readonly Leg[],
  digests: Digests,
  call: Call,
): Promise<Preview> {
  const { findings = [], losses = [], removes } = previewFromRecords(kind, record, session.record);
  const leave = nodesToDestroy(session.record);
  await assertDriverRunsNone(session, call);
  const observed = await observeForPlan(session, call);
  const { draft, steps: first, later, partial } = propose(record, session.record, observed, digests);
  const steps = [...first, ...later];
  return session.drafting(draft, async (drafted) => {
    if (record.borrowed)
      await preflight(drafted, observed, { warn: () => undefined, checksPorts: kind === "apply" }, call);
    else assertEtcdUpgradable(draft, observed);
    await assertAddonsFit(drafted, observed, call);
    const last = route.at(-1);
    const goes = last ? [`${record.name} goes from ${record.spec.kubernetes?.version} to ${last.version}.`] : [];
    const way = await describeRoute(draft, observed, route);
    if (!record.borrowed && first.some(({ type }) => type === "bundle.install")) await assertBundleFits(draft);
    if (!record.authorities) await readUserCAs(draft.spec);
    await assertPlanKeepsEdits(drafted, steps, call);
    const dropped = uninstalledBy(kind, draft);
    const emptied = [...leave, ...nodesToWipe(drafted)];
    const onNodes = await volumesLost(drafted, observed, emptied, call);
    const lostVolumes = [...new Set([...onNodes, ...(await volumesUninstalled(drafted, observed, dropped, call))])];
    if (draft.spec.protect && emptied.length + dropped.length > 0 && record.stage === "built") {
      if (!observed.kubeNodes) assertUnprotected(record, ", and its API cannot say which volumes this would lose");
      if (lostVolumes.length > 0) assertUnprotected(record, `, and this would lose ${lostVolumes.join(", ")}`);
    }
    const outage = leave.length > 0 && outageAfterRemovals(draft, observed);
    // The first leg may be nearly finished, but the next drains every node.
    const nodes = joinedNodes(draft, observed);
    const drains = stepsOf((graph) => nodes.map((node) => graph.node("node.drain", node)));
    const drainsAll = route.length > 1 && nodes.length > 1;
    const pods = await podsLost(drafted, observed, { steps: drainsAll ? drains : steps, leave }, call);
    return {
      steps,
      partial: partial || way.isLonger,
      findings: [...findings, ...goes, ...way.findings],
      losses: [...losses, outage, pods, logsLost(draft, observed)],
      removes,
      lostVolumes,
    };
  });
}
