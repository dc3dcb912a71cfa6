// Finds the faults that `apply` cannot fix, and that need a repair.

import { driftOn } from "../cluster/drift.ts";
import { wasRegistered } from "../cluster/labels.ts";
import { faultsOn, type NodeFault } from "../cluster/node-health.ts";
import { memberOfNode, type NodeObservation, type Observation } from "../cluster/observation.ts";
import type { Member } from "../cluster/quorum.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { type ClusterNode, nodesIn } from "../cluster/record-access.ts";
import { lossOf } from "./refusals.ts";

export interface UnhealthyNode {
  readonly node: ClusterNode;
  readonly why: string;
  /**
   * - A `lost` node cannot come back as it was.
   * - A `failing` one runs, and may only be starting.
   * - An `unseen` one does not answer the daemon, while the cluster still counts it as Ready.
   */
  readonly kind: "lost" | "failing" | "unseen";
}

export interface Diagnosis {
  readonly stopped: readonly ClusterNode[];
  readonly unhealthy: readonly UnhealthyNode[];
  /** Members with the name of one of the cluster's nodes, at an address that is not that node's. */
  readonly staleMembers: readonly Member[];
  readonly alarms: readonly string[];
}

/** The member follows a leader, and so counts towards quorum, even if an alarm blocks writes. */
export const hasLeader = (seen: NodeObservation | undefined): boolean => seen?.etcd?.report?.knowsLeader === true;

/** A host that its driver cannot power off has its services stopped instead, and the mark `dormant`. */
export const isStopped = (seen: NodeObservation | undefined): boolean =>
  seen?.machine?.state === "stopped" || seen?.facts?.marks.dormant !== undefined;

/** A fault of a running node that a restart or a replacement may fix. */
function failureOf(node: ClusterNode, observed: Observation): NodeFault | undefined {
  const seen = observed.nodes.get(node.name);
  // A node that has not finished joining is not failing: the join is resumed.
  const joined = seen?.facts?.marks.joined !== undefined;
  return faultsOn(node, observed).find(({ layer, reason }) => {
    if (layer === "etcd") return node.voted && !hasLeader(seen);
    return joined && (layer === "api" || reason === "NodeMissing" || reason === "NodeNotReady");
  });
}

function unhealthyNode(record: ClusterRecord, node: ClusterNode, observed: Observation): UnhealthyNode | undefined {
  const { machine } = observed.nodes.get(node.name) ?? {};
  const kubeNode = observed.kubeNodes?.get(node.name);
  const loss = lossOf(record, node, observed);
  if (loss) return { node, why: loss, kind: "lost" };
  if (!machine) {
    if (memberOfNode(observed, node))
      return { node, why: "its machine is gone, and etcd still lists it as a learner", kind: "lost" };
    return kubeNode && wasRegistered(kubeNode) ? { node, why: "its machine is gone", kind: "lost" } : undefined;
  }
  const kind = kubeNode?.condition === "ready" ? "unseen" : "lost";
  if (machine.state === "unreachable") return { node, why: `it is unreachable (${machine.why})`, kind };
  // A node whose address has changed is lost: its certificates and etcd member name the old one.
  const moved = driftOn(record, node, observed).find(({ part }) => part === "address");
  if (moved) return { node, why: moved.what, kind: "lost" };
  const failure = isStopped(observed.nodes.get(node.name)) ? undefined : failureOf(node, observed);
  return failure ? { node, why: failure.message, kind: "failing" } : undefined;
}

export function diagnose(record: ClusterRecord, observed: Observation): Diagnosis {
  const all = nodesIn(record);
  // A node being removed is started only if etcd has no leader, since its removal may need its vote.
  const staying = all.filter(({ leaving }) => !leaving);
  const needed = [...observed.nodes.values()].some(hasLeader)
    ? staying
    : all.filter(({ leaving, voted }) => !leaving || voted);
  const unhealthy = staying.flatMap((node) => unhealthyNode(record, node, observed) ?? []);
  const known = new Set(all.map((node) => memberOfNode(observed, node)));
  return {
    stopped: needed.filter((node) => isStopped(observed.nodes.get(node.name)) && !lossOf(record, node, observed)),
    unhealthy,
    staleMembers: (observed.members ?? []).filter((member) => !known.has(member) && observed.nodes.has(member.name)),
    alarms: [...new Set([...observed.nodes.values()].flatMap(({ etcd }) => etcd?.report?.alarms ?? []))],
  };
}
