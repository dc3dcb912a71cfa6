// Starts stopped nodes, gives failing ones time to recover, and replaces those that are still broken.

import { failure, problemOf, sleep } from "@quorate/sdk/internal";
import { markedForReplacement } from "../../cluster/transitions/nodes.ts";
import type { Job } from "../../engine/job.ts";
import type { OperationType } from "../../engine/operation-type.ts";
import type { UnhealthyNode } from "../../plan/diagnosis.ts";
import type { Step } from "../../plan/graph.ts";
import { planEtcdCleanup, planRestarts, type Repair, repairOf, STILL_BROKEN } from "../../plan/repair.ts";
import { converge } from "../apply/converge.ts";
import type { Repairing } from "./preview.ts";
import { previewRepair } from "./preview.ts";

const OBSERVE_EVERY_MS = 2000;
/** Kubernetes takes 50 s to mark a Node NotReady, and longer when the controller manager has just failed over. */
const GRACE_MS: Readonly<Record<UnhealthyNode["kind"], number>> = { lost: 0, failing: 45_000, unseen: 100_000 };

async function diagnoseNow(job: Job<Repairing>): Promise<Repair> {
  const { broken = [], replace, members } = job.intent;
  return repairOf(job.record, await job.observe(), { only: broken, replace, members });
}

/** Observes repeatedly, until every unhealthy node has recovered or used up its grace period. */
async function awaitVerdict(job: Job<Repairing>): Promise<Repair> {
  const [started, told] = [Date.now(), new Set<string>()];
  const inGrace = (kind: UnhealthyNode["kind"]): boolean =>
    Date.now() - started < GRACE_MS[kind] * job.session.timeoutScale;
  for (; ; await sleep(OBSERVE_EVERY_MS * job.session.timeoutScale, job.signal)) {
    const repair = await diagnoseNow(job).catch((error: unknown) =>
      problemOf(error).refused && inGrace("failing") ? undefined : Promise.reject(error),
    );
    if (!repair) continue;
    const doubted = [...repair.failing, ...repair.unhealthy].filter(({ kind }) => inGrace(kind));
    if (doubted.length === 0) return repair;
    for (const { node, why } of doubted.filter(({ node }) => !told.has(node.name))) {
      told.add(node.name);
      job.call.progress(`waiting to see whether ${node.name} comes back: ${why}`);
    }
  }
}

function assertNotCutOff({ session }: Job, { unhealthy }: Repair): void {
  const unseen = unhealthy.filter(({ kind }) => kind === "unseen").map(({ node }) => node.name);
  if (unseen.length === 0) return;
  throw failure(
    "daemon-cut-off",
    `The daemon cannot reach ${unseen.join(", ")}, but the cluster can, so nothing was replaced`,
    `Check the network and the login from the daemon's machine, or run \`quorate repair ${session.record.name} --replace ${unseen[0]}\`.`,
  );
}

/** Fails a repair that replaces nothing while a node that it was not allowed to replace is still broken. */
function assertNoneLeft({ session }: Job, { unhealthy, spared, alarms }: Repair): void {
  if (unhealthy.length > 0 || spared.length === 0 || alarms.length > 0) return;
  throw failure(
    STILL_BROKEN,
    `${spared.map(({ node, why }) => `${node.name} is still broken: ${why}`).join("; ")}`,
    `Fix that by hand, or run \`quorate repair ${session.record.name}\` again, which offers to replace it.`,
  );
}

async function markForReplacement(job: Job<Repairing>): Promise<void> {
  const run = (steps: readonly Step[]) => (steps.length > 0 ? job.run(steps) : undefined);
  let repair = await diagnoseNow(job);
  await job.accept({ ...job.record, stopped: undefined });

  const restarts = planRestarts(repair);
  await run(restarts);
  if (restarts.length > 0 || repair.unhealthy.some(({ kind }) => kind !== "lost")) repair = await awaitVerdict(job);
  if (repair.noQuorum) throw repair.noQuorum;
  assertNotCutOff(job, repair);
  await run(planEtcdCleanup(repair));
  assertNoneLeft(job, repair);
  for (const { node, why } of repair.unhealthy) job.call.progress(`replacing ${node.name}: ${why}`);
  await job.commit(markedForReplacement(repair.unhealthy.map(({ node }) => node.name)));
}

export const repair: OperationType<"repair", Repairing> = {
  kind: "repair",
  allowedWhile: ["protected", "stopped"],
  movesNodes: true,
  preview: previewRepair,
  async run(job) {
    if (job.intent.broken) await markForReplacement(job);
    // A repair may be unattended, so it restarts no healthy node.
    await converge(job, { leavesRollout: true });
  },
};
