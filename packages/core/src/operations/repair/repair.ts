// Start what is stopped, give what is failing some time, and replace what is still broken then.
import { failure, problemOf, sleep } from "@quorate/sdk/internal";
import { replacing } from "../../cluster/membership.ts";
import { accept, callOf, type Job, runSteps } from "../../engine/job.ts";
import type { UnhealthyNode } from "../../plan/diagnosis.ts";
import type { Step } from "../../plan/graph.ts";
import { planEtcdCleanup, planRestarts, type Repair, repairOf, STILL_BROKEN } from "../../plan/repair.ts";
import { converge } from "../apply/converge.ts";

const LOOK_EVERY_MS = 2000;
/** Kubernetes takes 50 s to give up on a Node, and longer when its controller has just moved. */
const GRACE_MS: Readonly<Record<UnhealthyNode["kind"], number>> = { lost: 0, failing: 45_000, unseen: 100_000 };

async function look(job: Job): Promise<Repair> {
  const { broken = [], replace, members } = job.session.record.operation.intent ?? {};
  const observed = await job.world.observe(callOf(job));
  return repairOf(job.session.record, observed, { only: broken, replace, members });
}

/** Looks again and again, until no node is in doubt or each has had its time. */
async function awaitVerdict(job: Job): Promise<Repair> {
  const [started, told] = [Date.now(), new Set<string>()];
  const inGrace = (kind: UnhealthyNode["kind"]): boolean =>
    Date.now() - started < GRACE_MS[kind] * job.session.timeoutScale;
  for (; ; await sleep(LOOK_EVERY_MS * job.session.timeoutScale, job.signal)) {
    const repair = await look(job).catch((error: unknown) =>
      problemOf(error).refused && inGrace("failing") ? undefined : Promise.reject(error),
    );
    if (!repair) continue;
    const doubted = [...repair.failing, ...repair.unhealthy].filter(({ kind }) => inGrace(kind));
    if (doubted.length === 0) return repair;
    for (const { node, why } of doubted.filter(({ node }) => !told.has(node.name))) {
      told.add(node.name);
      callOf(job).progress(`waiting to see whether ${node.name} comes back: ${why}`);
    }
  }
}

function assertNotCutOff({ session }: Job, { unhealthy }: Repair): void {
  const unseen = unhealthy.filter(({ kind }) => kind === "unseen").map(({ node }) => node.name);
  if (unseen.length === 0) return;
  throw failure(
    "daemon-cut-off",
    `The daemon cannot reach ${unseen.join(", ")}, but the cluster can, so nothing was replaced`,
    `Mend the daemon's way there, or run \`quorate repair ${session.record.name} --replace ${unseen[0]}\`.`,
  );
}

/** With nothing to replace, a repair must not end well while a node is broken that it was not allowed to replace. */
function assertNoneLeft({ session }: Job, { unhealthy, spared, alarms }: Repair): void {
  if (unhealthy.length > 0 || spared.length === 0 || alarms.length > 0) return;
  throw failure(
    STILL_BROKEN,
    `${spared.map(({ node, why }) => `${node.name} is still broken: ${why}`).join("; ")}`,
    `Fix that by hand, or run \`quorate repair ${session.record.name}\` again, which offers to replace it.`,
  );
}

async function condemn(job: Job): Promise<void> {
  const run = (steps: readonly Step[]) => (steps.length > 0 ? runSteps(job, steps, job.world.perform) : undefined);
  let repair = await look(job);
  await accept(job, (record) => ({ ...record, stopped: undefined }));

  const aid = planRestarts(repair);
  await run(aid);
  if (aid.length > 0 || repair.unhealthy.some(({ kind }) => kind !== "lost")) repair = await awaitVerdict(job);
  if (repair.noQuorum) throw repair.noQuorum;
  assertNotCutOff(job, repair);
  await run(planEtcdCleanup(repair));
  assertNoneLeft(job, repair);
  for (const { node, why } of repair.unhealthy) callOf(job).progress(`replacing ${node.name}: ${why}`);
  // In one write, or a resumed repair could condemn a replacement that is still joining.
  const names = repair.unhealthy.map(({ node }) => node.name);
  await job.session.save(({ operation: { intent, ...operation }, ...record }) =>
    replacing(
      { ...record, operation: { ...operation, intent: { skipsSnapshot: intent?.skipsSnapshot } } },
      names,
      names,
    ),
  );
}

export async function repair(job: Job): Promise<void> {
  if (job.stored.operation.intent?.broken) await condemn(job);
  await converge({ ...job, stored: job.session.record });
}
