// Restarts a cluster's nodes, one after another.

import type { ProblemError } from "@quorate/sdk/internal";
import { refusal } from "@quorate/sdk/internal";
import { leaderIn } from "../../cluster/etcd-health.ts";
import { assertBuilt } from "../../cluster/guards.ts";
import type { Observation } from "../../cluster/observation.ts";
import type { ClusterRecord } from "../../cluster/record.ts";
import { nodesIn, serversIn } from "../../cluster/record-access.ts";
import type { Job } from "../../engine/job.ts";
import { podsLost } from "../../engine/losses.ts";
import type { ClusterView, OperationType, Preview } from "../../engine/operation-type.ts";
import { awaitReady, unfinished } from "../../engine/readiness.ts";
import { observe } from "../../observe/observe.ts";
import { whyNoRedundancy, whyNotTakeDown } from "../../plan/outage.ts";
import { planRestart } from "../../plan/power.ts";
import { refusalOf } from "../../plan/refusals.ts";
import { recordBaseline } from "../rollout/actions.ts";
import type { Downtime } from "../rollout/downtime.ts";
import { restoreDownNode, resumeDownNode, uncordon } from "../rollout/downtime.ts";

interface Restarting extends Downtime {
  /** The nodes that have been restarted. */
  readonly done: readonly string[];
}

function whyNotRestart(record: ClusterRecord, observed: Observation): ProblemError | undefined {
  const hint = `Bring it back first, with \`quorate start ${record.name}\` or \`quorate repair ${record.name}\`.`;
  for (const { name } of serversIn(record)) {
    const why = whyNotTakeDown(record, observed, name);
    if (why) return refusal("would-lose-quorum", `Cannot restart ${name}: ${why}`, hint);
  }
  const off = nodesIn(record).find(({ name }) => observed.nodes.get(name)?.machine?.state !== "running");
  if (off) return refusal("machine-down", `Cannot restart ${off.name}: its machine is not running`, hint);
  return refusalOf(record, observed) ?? unfinished(record, observed);
}

async function preview({ session, call, stored }: ClusterView): Promise<Preview<Restarting>> {
  const observed = await observe(session, "health", call);
  const [steps, why] = [planRestart(nodesIn(stored), leaderIn(observed)), whyNoRedundancy(stored)];
  const outage = why && `Restarting ${stored.name} takes its API down for a while, since ${why}`;
  return { steps, losses: [outage, await podsLost(session, observed, { steps }, call)] };
}

async function run(job: Job<Restarting>): Promise<void> {
  const { record } = job;
  const done = (): readonly string[] => job.intent.done ?? [];
  assertBuilt(record);
  await resumeDownNode(job);
  const observed = await job.observe();
  if (job.isResumed) await uncordon(job);
  else {
    const refused = whyNotRestart(record, observed);
    if (refused) throw refused;
    await job.accept();
    await recordBaseline(job.session, job.call);
  }
  const left = nodesIn(record).filter(({ name }) => !done().includes(name));
  // Drain only Ready nodes: a kubelet that is down would never confirm that a pod has ended.
  const drains = (name: string): boolean =>
    record.nodes.length > 1 && observed.kubeNodes?.get(name)?.condition === "ready";
  try {
    await job.run(planRestart(left, leaderIn(observed), drains), async ({ type, node = "" }, perform) => {
      if (type === "pods.stop") await job.remember({ down: node });
      await perform();
      if (type === "machine.off") await job.remember({ done: [...done(), node] });
      if (type === "node.wait-restarted") await job.remember({ down: undefined });
    });
  } catch (error) {
    await restoreDownNode(job);
    if (left.some(({ name }) => drains(name))) await uncordon(job);
    throw error;
  }
  await awaitReady(job);
}

export const restart: OperationType<"restart", Restarting> = { kind: "restart", allowedWhile: [], preview, run };
