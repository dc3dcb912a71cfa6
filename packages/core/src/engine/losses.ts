// Describes what a plan would destroy, for its `losses`.

import type { Call } from "@quorate/sdk/internal";
import { podsLostOn } from "../clients/kube/drain.ts";
import { volumesOfRelease } from "../clients/kube/releases.ts";
import { volumesOnly } from "../clients/kube/volumes.ts";
import type { Observation } from "../cluster/observation.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import type { Step } from "../plan/graph.ts";
import type { Session } from "../session/session.ts";

/** The PersistentVolumes that exist only on these nodes. Empty if the API does not answer. */
export const volumesLost = async (
  session: Session,
  observed: Observation,
  nodes: readonly string[],
  { signal }: Call,
): Promise<string[]> =>
  nodes.length > 0 && observed.kubeNodes ? volumesOnly(await session.anyKube(signal), nodes, signal) : [];

/** The PersistentVolumes that go with these Helm releases. Empty if the API does not answer. */
export async function volumesUninstalled(
  session: Session,
  observed: Observation,
  releases: readonly string[],
  { signal }: Call,
): Promise<string[]> {
  if (releases.length === 0 || !observed.kubeNodes) return [];
  const kube = await session.anyKube(signal);
  return (await Promise.all(releases.map((release) => volumesOfRelease(kube, release, signal)))).flat();
}

/** The pods that lose data, either on the nodes in `leave` or on a node that the steps drain. */
export async function podsLost(
  session: Session,
  observed: Observation,
  { steps, leave = [] }: { steps: readonly Step[]; leave?: readonly string[] },
  { signal }: Call,
): Promise<string | undefined> {
  const stay = steps.flatMap(({ type, node }) => (type === "node.drain" && node && !leave.includes(node) ? node : []));
  if (leave.length + stay.length === 0 || !observed.kubeNodes) return undefined;
  const kube = await session.anyKube(signal);
  const pods = [...(await podsLostOn(kube, leave, false, signal)), ...(await podsLostOn(kube, stay, true, signal))];
  return pods.length > 0 ? `These pods lose their data, or are not made again: ${pods.sort().join(", ")}` : undefined;
}

export const nodesLost = ({ name }: ClusterRecord, nodes: readonly string[]): string | undefined =>
  nodes.length > 0 ? `This removes ${nodes.join(", ")} from ${name}, with all the data there` : undefined;

/** The nodes being removed, except `parked` ones, which have already left and have nothing more to lose. */
export const nodesToDestroy = ({ nodes }: ClusterRecord): string[] =>
  nodes.flatMap(({ name, leaving }) => (leaving && !leaving.parked ? name : []));

/** The hosts that were given up and answer again. They are wiped, with the volumes that they still have. */
export const nodesToWipe = (session: Session): string[] =>
  session.record.nodes.flatMap(({ name, leaving }) => (leaving?.parked && session.isRunning(name) ? name : []));
