// The main loop: observe, plan, store the intent, run, and repeat until the plan is empty.
import type { Call } from "@quorate/sdk/internal";
import { failure, MOST_SERVERS, messageOf, problemOf, untestedNote, within } from "@quorate/sdk/internal";
import { observedPhase, seenNow } from "../../cluster/health.ts";
import { assertKeyMayChange } from "../../cluster/key-guards.ts";
import { draftOf, nodesBeingRemoved, withoutNodes, withSpec } from "../../cluster/membership.ts";
import { marksOf, type Observation, unmanagedNodes } from "../../cluster/observation.ts";
import type { ClusterRecord } from "../../cluster/record.ts";
import { inputsOf, nodesIn } from "../../cluster/record-access.ts";
import { atLeg, rolloutTo } from "../../cluster/rollout.ts";
import { withWantedKey } from "../../cluster/secret-keys.ts";
import { isOn } from "../../cluster/security.ts";
import { removalsWithdrawn } from "../../cluster/transitions/nodes.ts";
import { converged } from "../../cluster/transitions/operation.ts";
import { withdrawable } from "../../cluster/withdrawal.ts";
import type { Job } from "../../engine/job.ts";
import { isSettled, settleAddons } from "../../engine/readiness.ts";
import type { Step } from "../../plan/graph.ts";
import { describeStep, stepsOf } from "../../plan/graph.ts";
import { outageOfRollout } from "../../plan/outage.ts";
import type { NextSteps } from "../../plan/plan.ts";
import { plan } from "../../plan/plan.ts";
import type { Digests } from "../../plan/planning.ts";
import { lossOf, unreachableIn } from "../../plan/refusals.ts";
import { isHealthy, withLastServerKept, withVotes } from "../../plan/removal.ts";
import { planRollout } from "../../plan/rollout.ts";
import type { Session } from "../../session/session.ts";
import { assertCanRollOut, rollOut } from "../rollout/rollout.ts";
import { checkDraft } from "./preflight.ts";
import { checkRoute } from "./route.ts";

/** A server whose replacement takes its name needs two rounds: one to remove it, and one to add the new one. */
const MOST_ROUNDS = 8 + 2 * MOST_SERVERS;

/** Short, since the user who cancelled the operation is waiting for it to end. */
const UNCORDON_WITHIN_MS = 15_000;

/** Lost nodes do not count, since their update cannot be finished. */
const hasHalfUpdatedNode = (record: ClusterRecord, observed: Observation): boolean =>
  nodesIn(record).some((node) => marksOf(observed, node).rolling && !lossOf(record, node, observed));

/** It votes and has no API server yet, so a rollout would wait in vain for it to stand in for another server. */
const hasHalfJoinedVoter = (record: ClusterRecord, observed: Observation): boolean =>
  nodesIn(record).some(
    (node) => node.voted && observed.nodes.get(node.name)?.facts?.etcdData && !marksOf(observed, node).joined,
  );

/** A rollout goes first, so that new nodes join an updated cluster. But broken or stopped nodes come before it. */
const rollsOutFirst = (record: ClusterRecord, observed: Observation): boolean =>
  record.roll !== undefined &&
  !record.rebuild &&
  (hasHalfUpdatedNode(record, observed) || !hasHalfJoinedVoter(record, observed)) &&
  nodesIn(record).every((node) => !node.leaving || (isHealthy(node, observed) && !node.leaving.committed)) &&
  ![...observed.nodes.values()].some(({ machine }) => machine?.state === "stopped");

/** The outage of a rollout that must wait for servers to be removed, if only their removal causes that outage. */
export function outageAfterRemovals(record: ClusterRecord, observed: Observation): string | undefined {
  if (!record.roll || rollsOutFirst(record, observed) || outageOfRollout(record)) return undefined;
  return outageOfRollout(record, withoutNodes(record, nodesBeingRemoved(record)));
}

/** The record that `stored` would become with the spec and the inputs of `wanted`, and its first plan. */
export function propose(
  stored: ClusterRecord,
  wanted: ClusterRecord,
  observed: Observation,
  digests: Digests,
  leavesRollout = false,
): NextSteps & { draft: ClusterRecord } {
  const inputs = inputsOf(wanted);
  const rollout = rolloutTo(stored, wanted.spec, inputs.reloads);
  if (rollout !== stored.roll) assertCanRollOut(stored, observed);
  if (isOn(stored, "encryptSecrets") !== isOn(wanted, "encryptSecrets")) assertKeyMayChange(stored, observed);
  const takenRanges = unmanagedNodes(observed).flatMap(({ podCIDR }) => podCIDR ?? []);
  const current = withVotes({ ...stored, ...inputs, roll: rollout }, observed);
  const draft = withWantedKey(withLastServerKept(withSpec(current, wanted.spec, takenRanges), observed));
  if (leavesRollout || !rollsOutFirst(draft, observed)) return { ...plan(draft, observed, digests), draft };
  // A fault elsewhere must not keep a half-updated node, which may be halted, from being finished.
  const more = hasHalfUpdatedNode(draft, observed) || plan(draft, observed, digests).steps.length > 0;
  const steps = planRollout(draft, observed);
  return { draft, steps, later: [], partial: more || steps.at(-1)?.type !== "rollout.finish" };
}

interface ConvergeOptions {
  /** The request has a whole cluster file, and so sets ports and policies. */
  readonly takesFile?: boolean;
  /** An unfinished rollout is not continued. */
  readonly leavesRollout?: boolean;
  /** What somebody has removed from the cluster is not put back. */
  readonly leavesDrift?: boolean;
  /** Runs once the plan is empty. */
  last?(session: Session, call: Call): Promise<void>;
}

/** Warns of unreachable nodes, and fails if a replaced host could not rejoin. */
function reportLeftOut(job: Job, observed: Observation): void {
  const { name } = job.record;
  const away = unreachableIn(job.record, observed).join(", ");
  if (away)
    job.warn(`${away} cannot be reached, and was left as it is. When it is back, run \`quorate apply ${name}\`.`);
  const parked = nodesBeingRemoved(job.record).join(", ");
  if (parked)
    throw failure(
      "host-away",
      `${name} runs without ${parked}, which cannot join again until the host answers`,
      `When it is back, \`quorate repair ${name}\` wipes it and joins it. Or name another host in the cluster file, and apply that.`,
    );
}

async function runUntilDone(
  job: Job,
  first: readonly Step[],
  planAgain: () => Promise<readonly Step[]>,
): Promise<void> {
  let steps = first;
  for (let round = 1; steps.length > 0; round++) {
    if (round > MOST_ROUNDS)
      throw failure(
        "not-settling",
        `${job.record.name} keeps changing. It still needs: ${steps.map(describeStep).join("; ")}`,
      );
    await job.run(steps);
    await job.refreshForward();
    steps = await planAgain();
  }
}

async function reconcile(job: Job, { takesFile, leavesRollout, leavesDrift, last }: ConvergeOptions): Promise<void> {
  const { session, call, record: stored } = job;
  // Once the operation is accepted, the spec has the leg that is under way, and the route has been checked.
  const route = (stored.operation.wanted && stored.operation.intent?.route) || [];
  const wanted = atLeg(draftOf(stored), route[0]);
  const { version } = route.at(-1) ?? wanted.spec.kubernetes ?? {};
  if (stored.spec.kubernetes?.version !== version || stored.stage === "proposed") untestedNote(version).map(job.warn);
  const observe = async (from = session): Promise<Observation> => ({
    ...(await job.observe(from)),
    ...(leavesDrift && { drift: [] }),
  });

  const found = await session.drafting(wanted, observe);
  const { digests } = await session.drafting(wanted, (drafted) => drafted.sources(call));
  const { draft, steps: first } = propose(stored, wanted, found, digests, leavesRollout);
  await checkDraft(job, draft, found, takesFile);
  if (route.length > 0)
    await session.drafting(draft, (drafted) => checkRoute(drafted, found, route, job.services.bundles, call));
  await job.accept({ ...draft, stopped: undefined });

  let observed = found;
  const planAgain = async (): Promise<readonly Step[]> => {
    observed = await observe();
    return plan(job.record, observed, digests).steps;
  };
  if (leavesRollout || !rollsOutFirst(job.record, observed)) await runUntilDone(job, first, planAgain);
  if (!leavesRollout && job.record.roll) {
    await rollOut(job);
    await runUntilDone(job, await planAgain(), planAgain);
  }
  await last?.(session, call);
  if (observed !== found) observed = await settleAddons(job, observed);
  await job.commit(converged(seenNow(job.record, observed)));
  // Drift shows only in a cluster that is built, and one whose create was interrupted has had time to drift.
  if (stored.stage === "building") await runUntilDone(job, await planAgain(), planAgain);
  reportLeftOut(job, observed);
}

/** After a cancellation, keeps and uncordons the nodes whose removal has not begun. Never throws. */
async function withdrawRemovals(job: Job): Promise<void> {
  const { session, record } = job;
  const nodes = withdrawable(record);
  if (nodes.length === 0 || record.operation.wanted) return;
  const running = nodes.filter(({ name }) => session.isRunning(name) && record.stage === "built");
  const steps = stepsOf((graph) => running.map((node) => graph.node("node.register", node)));
  try {
    await job.commit(removalsWithdrawn());
    job.warn(`The removal of ${nodes.map(({ name }) => name).join(", ")} had not begun, and is withdrawn.`);
    await within(UNCORDON_WITHIN_MS * session.timeoutScale, undefined, (signal) => job.forCleanUp(signal).run(steps));
  } catch (error) {
    job.warn(`A node may still be cordoned: ${messageOf(error)}. Run \`quorate repair ${record.name}\`.`);
  }
}

/** A new cluster whose chart has failed is whole otherwise, and so is watched, renewed and usable as any other. */
async function keepWithoutCharts(job: Job): Promise<void> {
  const observed = await job.observe();
  const whole =
    observedPhase(job.record, observed) === "Ready" && nodesIn(job.record).every((node) => isSettled(node, observed));
  if (whole) await job.commit(converged(seenNow(job.record, observed)));
}

export async function converge(job: Job, options: ConvergeOptions = {}): Promise<void> {
  try {
    await reconcile(job, options);
  } catch (error) {
    if (job.signal.aborted && problemOf(job.signal.reason).code === "cancelled") await withdrawRemovals(job);
    if (problemOf(error).code === "chart-failed" && job.record.stage === "building")
      await keepWithoutCharts(job).catch(() => undefined);
    throw error;
  }
}
