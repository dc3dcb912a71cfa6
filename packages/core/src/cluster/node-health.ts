// The faults of a node. `status` shows the first, and a repair picks those that a restart or a replacement can fix.

import { type Condition, type Fault, fault } from "./conditions.ts";
import { memberOfNode, type Observation } from "./observation.ts";
import type { Member } from "./quorum.ts";
import type { ClusterNode } from "./record-access.ts";

export interface NodeFault extends Fault {
  readonly layer: "machine" | "membership" | "etcd" | "api" | "node";
}

/** The node's etcd member. If the node's machine is gone, a member with the same name also counts. */
export function memberOf(node: ClusterNode, observed: Observation): Member | undefined {
  const member = memberOfNode(observed, node);
  if (member || observed.nodes.get(node.name)?.machine) return member;
  return observed.members?.find(({ name }) => name === node.name);
}

function machineFault({ name, leaving }: ClusterNode, { nodes }: Observation): Fault | undefined {
  const { state, why } = nodes.get(name)?.machine ?? {};
  if (leaving?.parked && state !== "unreachable")
    return fault("AwaitingRejoin", "its host is back, and has not joined again yet");
  if (!state) return fault("MachineMissing", "its machine does not exist");
  const message = `its machine is ${state}${why ? `: ${why}` : ""}`;
  if (state !== "running") return fault(state === "stopped" ? "MachineStopped" : "MachineUnreachable", message);
}

function membershipFault(node: ClusterNode, observed: Observation): Fault | undefined {
  const member = memberOf(node, observed);
  if (!observed.members || member?.votes) return undefined;
  return member ? fault("EtcdLearner", "etcd: still a learner") : fault("EtcdNotMember", "etcd: not a member");
}

function kubeNodeFault({ name }: ClusterNode, { kubeNodes }: Observation): Fault | undefined {
  if (!kubeNodes) return fault("ApiUnavailable", "unknown, since no API server answers");
  const node = kubeNodes.get(name);
  if (!node) return fault("NodeMissing", "it has no Node");
  if (node.condition === "ready") return undefined;
  const reason = node.condition === "no-network" ? "NetworkNotReady" : "NodeNotReady";
  return fault(reason, `its Node is not Ready: ${node.message}`);
}

/** Lowest layer first. */
export function faultsOn(node: ClusterNode, observed: Observation): NodeFault[] {
  const { etcd, api = fault("ApiServerNotReady", "not started") } = observed.nodes.get(node.name) ?? {};
  const at = (layer: NodeFault["layer"], found: Condition | undefined, prefix = ""): NodeFault[] =>
    found?.ok === false ? [{ ...fault(found.reason, prefix + found.message), layer }] : [];
  const onServer = [
    ...at("membership", membershipFault(node, observed)),
    ...at("etcd", etcd, "etcd: "),
    ...at("api", api, "API server: "),
  ];
  return [
    ...at("machine", machineFault(node, observed)),
    ...(node.role === "server" ? onServer : []),
    ...at("node", kubeNodeFault(node, observed)),
  ];
}
