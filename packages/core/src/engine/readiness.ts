// Checks whether a cluster is healthy enough for an operation, and waits until it is Ready again.

import { type Call, type ProblemError, refusal, waitFor } from "@quorate/sdk/internal";
import { waitOrWarn } from "../addons/patience.ts";
import { addonProblems, isHealthyPhase, observedPhase, seenNow, statusOf } from "../cluster/health.ts";
import type { Observation } from "../cluster/observation.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import type { ClusterNode } from "../cluster/record-access.ts";
import { nodesIn } from "../cluster/record-access.ts";
import { converged } from "../cluster/transitions/operation.ts";
import { brokenPartsIn } from "../observe/baseline.ts";
import { observe } from "../observe/observe.ts";
import { stepsOf } from "../plan/graph.ts";
import type { ActionTable, StepCall } from "../session/action.ts";
import type { Session } from "../session/session.ts";
import type { Job } from "./job.ts";

/** True if the node has finished joining and is not being removed. No other node can be expected to become Ready. */
export const isSettled = ({ name, leaving }: ClusterNode, { nodes }: Observation): boolean =>
  !leaving && nodes.get(name)?.facts?.marks.joined !== undefined;

export function unfinished(record: ClusterRecord, observed: Observation): ProblemError | undefined {
  const node = nodesIn(record).find((each) => !isSettled(each, observed));
  if (!node) return undefined;
  const leaves = node.leaving && !node.leaving.parked;
  const hint = `Finish that with \`quorate ${node.leaving?.parked ? "repair" : "apply"} ${record.name}\`.`;
  return refusal("unfinished", `${node.name} has yet to ${leaves ? "leave" : "join"}`, hint);
}

/** Why the cluster is not Ready, if it is not. A broken add-on must not hold up a renewal or an upgrade. */
export function faultsOf(record: ClusterRecord, found: Observation): string | undefined {
  const observed = { ...found, addons: undefined };
  const phase = observedPhase(record, observed);
  if (isHealthyPhase(phase)) return undefined;
  return statusOf(record, observed).problems.join("; ") || `it is ${phase}`;
}

export function awaitHealth(session: Session, call: Call): Promise<Observation> {
  const probe = async (): Promise<Observation> => {
    const observed = await observe(session, "health", call);
    const excused =
      observed.dns?.ok === false
        ? await brokenPartsIn(session.record, await session.anyKube(call.signal), call.signal)
        : [];
    const why = faultsOf(session.record, excused.includes("DNS") ? { ...observed, dns: undefined } : observed);
    if (why) throw new Error(why);
    return observed;
  };
  return waitFor(`${session.record.name} to be Ready`, call, probe, { everyMs: 500 * session.timeoutScale });
}

const isStarting = ({ addons }: Observation): boolean =>
  [...(addons?.values() ?? [])].some((health) => !health.ok && health.reason === "AddonNotReady");

/** Gives the add-ons time to come back after nodes have changed, and warns of those that do not. */
async function awaitAddons(session: Session, first: Observation, call: StepCall): Promise<Observation> {
  let observed = first;
  const settle = (limited: Call): Promise<void> => {
    const probe = async (): Promise<void> => {
      observed = await observe(session, "health", limited);
      if (isStarting(observed)) throw new Error(addonProblems(observed).join("; "));
    };
    return waitFor("the add-ons", limited, probe, { everyMs: 500 * session.timeoutScale });
  };
  if (isStarting(first)) await waitOrWarn(session, call, settle);
  return observed;
}

/** Returns a new observation if it had to wait. */
export async function settleAddons(job: Job, observed: Observation): Promise<Observation> {
  if (!isStarting(observed)) return observed;
  await job.run(stepsOf((graph) => graph.cluster("addons.settle")));
  return job.observe();
}

/** The last step of an operation that has taken nodes down. */
export const awaitReady = (job: Job): Promise<void> => job.run(stepsOf((graph) => graph.cluster("cluster.wait")));

export const readinessActions = (): ActionTable => ({
  async "addons.settle"(session, call) {
    await awaitAddons(session, await observe(session, "health", call), call);
  },
  async "cluster.wait"(session, call) {
    const observed = await awaitAddons(session, await awaitHealth(session, call), call);
    await session.commit(converged(seenNow(session.record, observed)));
    if (observed.dns?.ok === false)
      call.warn(
        `Cluster DNS does not work, and was not waited for: ${observed.dns.message}. See \`quorate status ${session.record.name}\`.`,
      );
  },
});
