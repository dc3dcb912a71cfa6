// Brings back the node that a restart or a drill has taken down, when the operation ends early or is resumed.

import { messageOf, waitFor, within } from "@quorate/sdk/internal";
import { listNodes } from "../../clients/kube/nodes.ts";
import type { ClusterNode } from "../../cluster/record-access.ts";
import { nodesIn } from "../../cluster/record-access.ts";
import type { Job } from "../../engine/job.ts";
import { register } from "../../kubeadm/node.ts";
import { planPowerOn, planWaitReady } from "../../plan/power.ts";
import { isDrained } from "../../plan/rollout.ts";

/** Short, since the user who cancelled the operation is waiting for it to end. */
const RETURN_WITHIN_MS = 45_000;
/** For a daemon that is stopping. The next daemon does the rest. */
const AT_SHUTDOWN_MS = 3000;

export interface Downtime {
  /** The node that is down, or is about to be. */
  readonly down: string;
}

const takenDown = ({ record, intent }: Job<Downtime>): ClusterNode[] =>
  nodesIn(record).filter(({ name }) => name === intent.down);

/** For an operation that is resumed. */
export async function resumeDownNode(job: Job<Downtime>): Promise<void> {
  const down = takenDown(job);
  if (down.length === 0) return;
  try {
    await job.run(planPowerOn(down));
    await job.run(planWaitReady(down));
    await job.remember({ down: undefined });
  } finally {
    if (job.signal.aborted) await restoreDownNode(job);
  }
}

/** For an operation that ends early. Runs after a cancellation too, and never throws. */
export async function restoreDownNode(job: Job<Downtime>): Promise<void> {
  const down = takenDown(job);
  if (down.length === 0) return;
  try {
    await job.forCleanUp().run(planPowerOn(down));
    // A daemon that is stopping cannot wait.
    if (job.isSuspended) return;
    await within(RETURN_WITHIN_MS * job.session.timeoutScale, undefined, (signal) =>
      job.forCleanUp(signal).run(planWaitReady(down)),
    );
  } catch (error) {
    job.warn(`${down[0]?.name} is not back yet: ${messageOf(error)}. Run \`quorate start ${job.record.name}\`.`);
  }
}

/** Lets the drained nodes take pods again. Runs after a cancellation too, and never throws. */
export async function uncordon(job: Job): Promise<void> {
  const { session } = job;
  await within(
    job.isSuspended ? AT_SHUTDOWN_MS : RETURN_WITHIN_MS * session.timeoutScale,
    undefined,
    async (signal) => {
      const call = { ...job.call, signal };
      const found = await waitFor("the API", call, async () => listNodes(await session.anyKube(signal), signal));
      for (const node of nodesIn(job.record)) if (isDrained(found.get(node.name))) await register(session, node, call);
    },
  ).catch((error: unknown) =>
    job.warn(`A node may still be cordoned: ${messageOf(error)}. Run \`quorate start ${job.record.name}\`.`),
  );
}
