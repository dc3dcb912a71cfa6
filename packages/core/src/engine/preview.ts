// What an operation would do and lose. It changes nothing.
import { type Call, type PlannedStep, type ReplyOf, sha256, sleep } from "@quorate/sdk/internal";
import { podsLostOn } from "../clients/kube/drain.ts";
import { volumesOnly } from "../clients/kube/volumes.ts";
import type { Observation } from "../cluster/observation.ts";
import { quorum } from "../cluster/quorum.ts";
import type { ClusterRecord, Intent } from "../cluster/record.ts";
import { hasLeader } from "../plan/diagnosis.ts";
import { votingServers } from "../plan/refusals.ts";
import { labelOf } from "../plan/steps.ts";
import type { Session } from "../session/session.ts";
import { observeForPlan } from "./world.ts";

const ELECTION_MS = 3000;

export type Plan = ReplyOf<"cluster.plan">;

export interface Assessment {
  readonly plan: Omit<Plan, "loss" | "digest">;
  readonly intent: Intent;
}

type Found = Pick<Plan, "steps" | "partial"> &
  Partial<Pick<Plan, "findings" | "removes" | "lostVolumes">> & {
    readonly loss?: readonly (string | false | undefined)[];
  };

export function assessed({ name, id }: ClusterRecord, { loss = [], ...found }: Found, intent: Intent = {}): Assessment {
  const { lostVolumes = [] } = found;
  const volumes = lostVolumes.length > 0 && `These PersistentVolumes are lost: ${lostVolumes.join(", ")}`;
  const losses = [...loss, volumes].filter((each): each is string => Boolean(each));
  return {
    plan: { cluster: name, clusterId: id, findings: [], changes: [], losses, removes: [], lostVolumes, ...found },
    intent,
  };
}

/** The plan as a client gets it. Its digest leaves out the steps, which vary with the cluster's state and lose nothing. */
export const finalPlan = (plan: Assessment["plan"]): Plan => ({
  ...plan,
  steps: plan.steps.map((step) => ({ ...step, label: labelOf(step) })),
  loss: plan.losses.join(". ") || null,
  digest: sha256(JSON.stringify([plan.clusterId, plan.changes, plan.losses])).slice(0, 16),
});

/** The PersistentVolumes that would go with these nodes, as far as the API can say. */
export const volumesLost = async (
  session: Session,
  observed: Observation,
  nodes: readonly string[],
  { signal }: Call,
): Promise<string[]> =>
  nodes.length > 0 && observed.kubeNodes ? volumesOnly(await session.anyKube(signal), nodes, signal) : [];

/** The pods whose data goes with the nodes that `leave`, or in a drain among the steps. */
export async function podsLost(
  session: Session,
  observed: Observation,
  { steps, leave = [] }: { steps: readonly PlannedStep[]; leave?: readonly string[] },
  { signal }: Call,
): Promise<string | undefined> {
  const stay = steps.flatMap(({ title, node }) => (title === "drain" && node && !leave.includes(node) ? node : []));
  if (leave.length + stay.length === 0 || !observed.kubeNodes) return undefined;
  const kube = await session.anyKube(signal);
  const pods = [...(await podsLostOn(kube, leave, false, signal)), ...(await podsLostOn(kube, stay, true, signal))];
  return pods.length > 0 ? `These pods lose their data, or are not made again: ${pods.sort().join(", ")}` : undefined;
}

/** The removal of these nodes, as a loss. */
export const nodesLost = ({ name }: ClusterRecord, nodes: readonly string[]): string | undefined =>
  nodes.length > 0 ? `This removes ${nodes.join(", ")} from ${name}, with all the data there` : undefined;

/** The nodes that are leaving. A parked one has left, and has nothing more to lose. */
export const nodesToDestroy = ({ nodes }: ClusterRecord): string[] =>
  nodes.flatMap(({ name, leaving }) => (leaving && !leaving.parked ? name : []));

/** For an election's length after its peers have died, a member goes on naming its leader. */
export async function observeAfterElection(session: Session, call: Call): Promise<Observation> {
  const observed = await observeForPlan(session, call);
  const led = [...observed.nodes.values()].filter(hasLeader).length;
  const voters = votingServers(session.record, observed).length;
  if (led === 0 || (led >= quorum(voters) && [...observed.nodes.values()].some(({ etcd }) => etcd?.leads)))
    return observed;
  await sleep(ELECTION_MS * session.timeoutScale, call.signal);
  return observeForPlan(session, call);
}
