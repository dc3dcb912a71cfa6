// Runs the record's pending rollout, and rolls the nodes back if it fails.

import { DRIVER_AWAY, failure, messageOf, ProblemError, problemOf, refusal } from "@quorate/sdk/internal";
import { assertStarted } from "../../cluster/guards.ts";
import { halfJoinedKeyHolders } from "../../cluster/key-guards.ts";
import type { Observation } from "../../cluster/observation.ts";
import type { ClusterRecord } from "../../cluster/record.ts";
import { serversIn, withoutJoiningServers } from "../../cluster/record-access.ts";
import { withoutFailedChange } from "../../cluster/rollout.ts";
import { nodesRolledBack } from "../../cluster/transitions/rollout.ts";
import type { Job } from "../../engine/job.ts";
import { faultsOf, unfinished } from "../../engine/readiness.ts";
import { whyNotTakeDown } from "../../plan/outage.ts";
import { planRollback } from "../../plan/rollback.ts";
import { planRollout, unreachableNodes } from "../../plan/rollout.ts";

/** Two rounds for a new endpoint, one after etcd's step, two more for a new key for Secrets, and one to spare. */
const MOST_ROUNDS = 6;

/** `record` is the cluster before any change. A rollout in progress passes, since it may have left a node down. */
export function assertCanRollOut(record: ClusterRecord, found: Observation): void {
  assertStarted(record);
  if (record.roll?.midway) return;
  const names = new Set(record.nodes.map(({ name }) => name));
  // Broken DNS does not block a rollout.
  const observed = { ...found, dns: undefined, nodes: new Map([...found.nodes].filter(([name]) => names.has(name))) };
  const pending = unfinished(record, observed);
  const risks = serversIn(record).flatMap(
    ({ name }) => whyNotTakeDown(withoutJoiningServers(record), observed, name) ?? [],
  );
  const why = faultsOf(record, observed) ?? risks[0];
  if (why)
    throw refusal(
      "unhealthy",
      `${record.name} is not healthy, so its nodes cannot be restarted in turn: ${why}`,
      `See \`quorate status ${record.name}\`, and fix that first. To replace a dead host, apply that change alone.`,
    );
  if (pending) throw pending;
}

/** Returns a description of the outcome, to add to the error. Never throws. */
async function rollBack(job: Job): Promise<string | undefined> {
  try {
    const observed = await job.observe();
    const { steps, undone, left } = planRollback(job.record, observed);
    if (steps.length > 0) await job.run(steps);
    if (left.length + unreachableNodes(job.record, observed).length === 0) await job.commit(nodesRolledBack());
    return [
      ...(undone.length > 0 ? [`The change was undone on ${undone.join(", ")}, and the rollout has stopped`] : []),
      ...left.slice(0, 3).map(({ name, why }) => `The change stays on ${name}, since ${why}`),
    ].join(". ");
  } catch (error) {
    return `Undoing the change failed too: ${messageOf(error)}`;
  }
}

/** Where a failure leaves an upgrade that has finished one of its legs, or a change that no node has kept. */
function whereItStands(record: ClusterRecord, undone: boolean): string | undefined {
  const after = withoutFailedChange(record);
  if (after === record) return undefined;
  const { version } = after.spec.kubernetes ?? {};
  if (record.operation.intent?.route?.some((leg) => leg.version === version))
    return `${record.name} has reached ${version}. Run the same command again to go on.`;
  return undone ? `${record.name} keeps its earlier version and settings.` : undefined;
}

async function fail(job: Job, error: unknown): Promise<never> {
  const problem = problemOf(error);
  // These errors only pause the operation, so nothing is rolled back.
  if (problem.needs || problem.code === DRIVER_AWAY || job.isSuspended || !job.record.roll) throw error;
  const outcome = await rollBack(job.forCleanUp());
  const stands = whereItStands(job.record, !!outcome);
  if (!outcome && !stands) throw error;
  if (outcome) job.warn(outcome);
  const message = outcome ? `${problem.message.replace(/\.$/, "")}. ${outcome}` : problem.message;
  throw new ProblemError({ ...problem, message, hint: [problem.hint, stands].filter(Boolean).join("\n") || undefined });
}

export async function rollOut(job: Job): Promise<void> {
  const legs = job.record.operation.intent?.route?.length ?? 0;
  for (let round = 1; job.record.roll; round++) {
    if (legs > 1) job.call.progress(`upgrading to ${job.record.spec.kubernetes?.version}`);
    if (round > MOST_ROUNDS * Math.max(legs, 1))
      throw failure("not-settling", `The nodes of ${job.record.name} keep changing`);
    await job.refreshForward();
    const observed = await job.observe();
    await job.run(planRollout(job.record, observed)).catch((error: unknown) => fail(job, error));
    const missed = unreachableNodes(job.record, observed).join(", ");
    if (missed)
      throw failure(
        "machine-unreachable",
        `The other nodes have the change, but not ${missed}, where no machine answers`,
        `Run \`quorate repair ${job.record.name}\`, and then this command again.`,
      );
    const joining = halfJoinedKeyHolders(job.record, observed).join(", ");
    if (joining)
      throw failure(
        "unfinished",
        `The Secrets' key cannot go on changing until ${joining} has joined`,
        `Run \`quorate repair ${job.record.name}\`, and then this command again.`,
      );
  }
  await job.refreshForward();
}
