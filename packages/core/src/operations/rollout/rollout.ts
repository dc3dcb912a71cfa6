// Carries out a record's roll, and takes back the change on the nodes where it fails.
import { DRIVER_AWAY, failure, messageOf, ProblemError, problemOf, refusal } from "@quorate/sdk/internal";
import type { Observation } from "../../cluster/observation.ts";
import { type ClusterRecord, serversIn, withoutJoiningServers } from "../../cluster/record.ts";
import { withoutFailedChange, withRollout } from "../../cluster/rollout.ts";
import { accept, callOf, isSuspended, type Job, runSteps } from "../../engine/job.ts";
import { assertStarted, faultsOf, unfinished } from "../../engine/readiness.ts";
import { whyNotTakeDown } from "../../plan/outage.ts";
import { planRollback } from "../../plan/rollback.ts";
import { outOfReach, planRollout } from "../../plan/rollout.ts";

/** One for the names of a new endpoint, one for the endpoint, and one to spare. */
const MOST_ROUNDS = 3;

/** `record` is the cluster before any change. A roll that is midway may have left a node down, and goes on all the same. */
export function assertCanRollOut(record: ClusterRecord, found: Observation): void {
  assertStarted(record);
  if (record.roll?.midway) return;
  const names = new Set(record.nodes.map(({ name }) => name));
  // A roll does without DNS, where that is broken already.
  const observed = { ...found, dns: undefined, nodes: new Map([...found.nodes].filter(([name]) => names.has(name))) };
  const pending = unfinished(record, observed);
  const spareless = serversIn(record).flatMap(
    ({ name }) => whyNotTakeDown(withoutJoiningServers(record), observed, name) ?? [],
  );
  const why = faultsOf(record, observed) ?? spareless[0];
  if (why)
    throw refusal(
      "unhealthy",
      `${record.name} is not healthy, so its nodes cannot be restarted in turn: ${why}`,
      `See \`quorate status ${record.name}\`, and fix that first. To replace a dead host, apply that change alone.`,
    );
  if (pending) throw pending;
}

/** Stores the authorities and the roll with which a renewal or a rotation begins. */
export const acceptReissue = (job: Job, { authorities, reissues, roll }: ClusterRecord): Promise<void> =>
  accept(job, (record) => ({ ...record, authorities, reissues, roll, stopped: undefined }));

/** Gives what to add to the error. It goes on when the job's own signal has aborted, and never throws. */
async function undo(failed: Job): Promise<string | undefined> {
  const job = { ...failed, signal: new AbortController().signal };
  const { session, world } = job;
  try {
    const observed = await world.observe(callOf(job));
    const { steps, undone, left } = planRollback(session.record, observed);
    if (steps.length > 0) await runSteps(job, steps, world.perform);
    if (left.length + outOfReach(session.record, observed).length === 0)
      await session.save((record) => withRollout(record, { midway: undefined }));
    return [
      ...(undone.length > 0 ? [`The change was undone on ${undone.join(", ")}, and the roll has stopped`] : []),
      ...left.slice(0, 3).map(({ name, why }) => `The change stays on ${name}, since ${why}`),
    ].join(". ");
  } catch (error) {
    return `Undoing the change failed too: ${messageOf(error)}`;
  }
}

async function fail(job: Job, error: unknown): Promise<never> {
  const problem = problemOf(error);
  // These only pause the operation.
  const paused = problem.needs || problem.code === DRIVER_AWAY || isSuspended(job);
  const outcome = paused || !job.session.record.roll ? undefined : await undo(job);
  if (!outcome) throw error;
  job.report({ type: "operation.warning", message: outcome });
  const { record } = job.session;
  const kept = withoutFailedChange(record) !== record && `${record.name} keeps its earlier version and settings.`;
  const hint = [problem.hint, kept].filter(Boolean).join("\n") || undefined;
  throw new ProblemError({ ...problem, message: `${problem.message.replace(/\.$/, "")}. ${outcome}`, hint });
}

export async function rollOut(job: Job): Promise<void> {
  const { session, world } = job;
  for (let round = 1; session.record.roll; round++) {
    if (round > MOST_ROUNDS) throw failure("not-settling", `The nodes of ${session.record.name} keep changing`);
    await world.settle();
    const observed = await world.observe(callOf(job));
    await runSteps(job, planRollout(session.record, observed), world.perform).catch((error: unknown) =>
      fail(job, error),
    );
    const missed = outOfReach(session.record, observed).join(", ");
    if (missed)
      throw failure(
        "machine-unreachable",
        `The other nodes have the change, but not ${missed}, where no machine answers`,
        `Run \`quorate repair ${session.record.name}\`, and then this command again.`,
      );
  }
  await world.settle();
}
