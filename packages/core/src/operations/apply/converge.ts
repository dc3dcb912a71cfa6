// Observe, plan, store the intent, run, and again until nothing is left.
import { failure, MOST_SERVERS, messageOf, problemOf, untestedNote, within } from "@quorate/sdk/internal";
import { nodesBeingRemoved, without, withSpec } from "../../cluster/membership.ts";
import { type Observation, unmanagedNodes } from "../../cluster/observation.ts";
import { type ClusterRecord, inputsOf, nodesIn } from "../../cluster/record.ts";
import { rolloutTo } from "../../cluster/rollout.ts";
import { withdrawable, withdrawn } from "../../cluster/withdrawal.ts";
import { retryEndpoint } from "../../endpoint/retry.ts";
import { accept, callOf, type Job, runSteps } from "../../engine/job.ts";
import { seenNow } from "../../engine/seen.ts";
import { Graph } from "../../plan/graph.ts";
import { outageOfRollout } from "../../plan/outage.ts";
import { type Plan, plan } from "../../plan/plan.ts";
import type { Digests } from "../../plan/planning.ts";
import { lossOf, unreachableIn } from "../../plan/refusals.ts";
import { isHealthy, withLastServerKept, withVotes } from "../../plan/removal.ts";
import { marksOf, planRollout } from "../../plan/rollout.ts";
import type { Session } from "../../session/session.ts";
import { assertCanRollOut, rollOut } from "../rollout/rollout.ts";

/** Each server that hands over its name takes two. */
const MOST_ROUNDS = 8 + 2 * MOST_SERVERS;

/** Whoever has cancelled an operation is waiting for its end. */
const UNCORDON_WITHIN_MS = 15_000;

/** New nodes should join a cluster that has the change. But a broken or stopped one must be seen to first. */
const rollsFirst = (record: ClusterRecord, observed: Observation): boolean =>
  record.roll !== undefined &&
  !record.rebuild &&
  nodesIn(record).every((node) => !node.leaving || (isHealthy(node, observed) && !node.leaving.committed)) &&
  ![...observed.nodes.values()].some(({ machine }) => machine?.state === "stopped");

/** The outage of a roll that has to wait until servers have left, where the cluster as it is has one to spare. */
export function outageAfterRemovals(record: ClusterRecord, observed: Observation): string | undefined {
  if (!record.roll || rollsFirst(record, observed) || outageOfRollout(record)) return undefined;
  return outageOfRollout(record, without(record, nodesBeingRemoved(record)));
}

/** A server that is lost has no turn to finish. */
const hasHalfChangedNode = (record: ClusterRecord, observed: Observation): boolean =>
  nodesIn(record).some((node) => marksOf(observed, node).rolling && !lossOf(record, node, observed));

/** The first plan for the session's spec, which `stored` does not have yet. It changes nothing. */
export function propose(
  session: Session,
  stored: ClusterRecord,
  observed: Observation,
  digests: Digests,
  rolls = true,
): Plan {
  const { spec } = session.record;
  const inputs = inputsOf(session.record);
  const roll = rolloutTo(stored, spec, inputs.reloads);
  if (roll !== stored.roll) assertCanRollOut(stored, observed);
  const strangers = unmanagedNodes(observed).flatMap(({ podCIDR }) => podCIDR ?? []);
  session.record = withLastServerKept(
    withSpec(withVotes({ ...stored, ...inputs, roll }, observed), spec, strangers),
    observed,
  );
  if (!rolls || !rollsFirst(session.record, observed)) return plan(session.record, observed, digests);
  // What is wrong elsewhere must not keep a halted node from its turn.
  const more = hasHalfChangedNode(session.record, observed) || plan(session.record, observed, digests).steps.length > 0;
  const steps = planRollout(session.record, observed);
  return { steps, later: [], partial: more || steps.at(-1)?.title !== "end the roll" };
}

async function grow(job: Job, digests: Digests, first: { observed: Observation; plan: Plan }): Promise<Observation> {
  const { session, world } = job;
  let { observed, plan: next } = first;
  for (let round = 1; next.steps.length > 0; round++) {
    if (round > MOST_ROUNDS)
      throw failure(
        "not-settling",
        `${session.record.name} keeps changing. It still needs: ${next.steps.map(({ id }) => id).join(", ")}`,
      );
    await runSteps(job, next.steps, world.perform);
    await world.settle();
    observed = await world.observe(callOf(job));
    next = plan(session.record, observed, digests);
  }
  return observed;
}

async function reconcile(job: Job): Promise<void> {
  const { session, stored, world, report } = job;
  const call = callOf(job);
  if (stored.spec.kubernetes?.version !== session.record.spec.kubernetes?.version || stored.stage === "proposed")
    for (const message of untestedNote(session.record.spec.kubernetes?.version))
      report({ type: "operation.warning", message });

  // A repair may be unattended, so it leaves an unfinished roll as it is.
  const rolls = stored.operation.kind !== "repair";
  let observed = await world.observe(call);
  const digests = await world.digests(call);
  const first = propose(session, stored, observed, digests, rolls);
  await world.preflight(observed, call);
  const { roll } = session.record;
  await accept(job, (record) => ({ ...record, roll, stopped: undefined }));

  if (!(rolls && rollsFirst(session.record, observed))) observed = await grow(job, digests, { observed, plan: first });
  if (rolls && session.record.roll) {
    await rollOut(job);
    observed = await world.observe(call);
    observed = await grow(job, digests, { observed, plan: plan(session.record, observed, digests) });
  }
  // Outside the plan, which would otherwise never be empty behind a balancer that does need a detour.
  if (stored.operation.kind === "apply" && stored.stage === "built") await retryEndpoint(session, call);
  await session.save((record) => ({
    ...record,
    stage: "built",
    excused: undefined,
    seen: seenNow(record, observed),
  }));
  const away = unreachableIn(session.record, observed).join(", ");
  if (away)
    report({
      type: "operation.warning",
      message: `${away} cannot be reached, and was left as it is. When it is back, run \`quorate apply ${stored.name}\`.`,
    });
  const parked = nodesBeingRemoved(session.record);
  if (parked.length > 0)
    throw failure(
      "host-away",
      `${stored.name} runs without ${parked.join(", ")}, which cannot join again until the host answers`,
      `When it is back, \`quorate repair ${stored.name}\` wipes it and joins it. Or name another host in the cluster file, and apply that.`,
    );
}

/** The nodes whose removal has not begun stay, and take pods again. It never throws. */
async function withdraw(job: Job): Promise<void> {
  const { session, world, report } = job;
  const nodes = withdrawable(session.record);
  if (nodes.length === 0 || session.record.operation.wanted) return;
  const warn = (message: string): void => report({ type: "operation.warning", message });
  const graph = new Graph();
  for (const node of nodes)
    graph.node("register", node, { unless: !session.isRunning(node.name) || session.record.stage !== "built" });
  try {
    await session.save(withdrawn);
    warn(`The removal of ${nodes.map(({ name }) => name).join(", ")} had not begun, and is withdrawn.`);
    await within(UNCORDON_WITHIN_MS * session.timeoutScale, undefined, (signal) =>
      runSteps({ ...job, signal }, graph.steps, world.perform),
    );
  } catch (error) {
    warn(`A node may still be cordoned: ${messageOf(error)}. Run \`quorate repair ${session.record.name}\`.`);
  }
}

export async function converge(job: Job): Promise<void> {
  try {
    await reconcile(job);
  } catch (error) {
    if (job.signal.aborted && problemOf(job.signal.reason).code === "cancelled") await withdraw(job);
    throw error;
  }
}
