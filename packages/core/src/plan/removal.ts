import { nodesOf, refusal } from "@quorate/sdk/internal";
import { isSameNode, rejoinsOnSameHost, withSpec } from "../cluster/membership.ts";
import { isServing, memberOfNode, type Observation } from "../cluster/observation.ts";
import { whyNotRemove } from "../cluster/quorum.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { type ClusterNode, serversIn, withNode } from "../cluster/record-access.ts";
import { type Gate, Graph, type Step } from "./graph.ts";

/** Whether each voter is healthy, by the name of its node, or by its id where it has none. */
export function votersOf(record: ClusterRecord, observed: Observation): Map<string, boolean> {
  const names = new Map(serversIn(record).map((server) => [memberOfNode(observed, server), server.name]));
  const voters = (observed.members ?? []).filter(({ votes }) => votes).map((member) => names.get(member) ?? member.id);
  return new Map(voters.map((name) => [name, observed.nodes.get(name)?.etcd?.ok === true]));
}

/** The node is healthy enough to be drained and to leave etcd gracefully. */
export function isHealthy({ name, role }: ClusterNode, { nodes, kubeNodes }: Observation): boolean {
  const seen = nodes.get(name);
  const running =
    seen?.facts?.marks.joined !== undefined && (kubeNodes?.get(name)?.condition ?? "not-ready") !== "not-ready";
  return running && (role === "agent" || isServing(seen));
}

/** The node is out of the cluster, and its removal cannot continue until its host answers. */
export const isParked = (record: ClusterRecord, node: ClusterNode, { nodes }: Observation): boolean =>
  node.leaving?.parked === true &&
  nodes.get(node.name)?.machine?.state === "unreachable" &&
  rejoinsOnSameHost(record, node);

/** Sets `voted` for each voter. The record misses a promotion if an operation ended right after it. */
export const withVotes = (record: ClusterRecord, { members = [] }: Observation): ClusterRecord => ({
  ...record,
  nodes: record.nodes.map((node) =>
    members.some(({ peerUrl, votes }) => votes && peerUrl === node.peerUrl) ? { ...node, voted: true } : node,
  ),
});

/** Cancels a server's replacement if all the other voters have since lost their data. */
export function withLastServerKept(record: ClusterRecord, observed: Observation): ClusterRecord {
  const intact = serversIn(record).filter(
    (server) => memberOfNode(observed, server)?.votes && observed.nodes.get(server.name)?.facts?.etcdData,
  );
  if (intact.some(({ leaving }) => !leaving?.committed)) return record;
  const wanted = nodesOf(record.spec);
  // A server whose control plane has already been removed would never serve again.
  const serving = intact.filter(({ name }) => observed.nodes.get(name)?.api?.ok);
  const kept = serving.find((server) => wanted.some((node) => node.name === server.name && isSameNode(server, node)));
  return kept ? withSpec(withNode(record, kept.name, { leaving: undefined }), record.spec) : record;
}

/** Dead voters first, since each makes the removal of a live one harder. */
export const inRemovalOrder = (removals: readonly ClusterNode[], { nodes }: Observation): ClusterNode[] =>
  removals.toSorted(
    (a, b) => Number(nodes.get(a.name)?.etcd?.ok === true) - Number(nodes.get(b.name)?.etcd?.ok === true),
  );

/** `joining` are the servers that will have become voters before the removals. */
export function assertQuorumHolds(
  record: ClusterRecord,
  observed: Observation,
  removals: readonly ClusterNode[],
  joining: readonly string[],
): void {
  const leaving = removals.filter(({ role, voted }) => role === "server" && voted).map(({ name }) => name);
  if (leaving.length === 0 || record.spec.etcd?.external) return;
  const hint = record.rebuild
    ? `Name a host for another server in a cluster file, and run \`quorate recover ${record.name} --file FILE\`.`
    : "Bring the other servers back first, or remove the dead ones instead. To replace an only server, give the new one another name.";
  if (!observed.members)
    throw refusal("would-lose-quorum", `Cannot remove ${leaving.join(", ")}: etcd does not answer`, hint);
  const voters = new Map([...votersOf(record, observed), ...joining.map((name) => [name, true] as const)]);
  for (const name of leaving) {
    const why = whyNotRemove(voters, name);
    if (why) throw refusal("would-lose-quorum", `Cannot remove ${name}: ${why}`, hint);
    voters.delete(name);
  }
}

/** Removes one node at a time, with its steps in the order that keeps its pods, the API and etcd's quorum alive. */
export function planRemoval(
  record: ClusterRecord,
  observed: Observation,
  removals: readonly ClusterNode[],
  first: Gate,
  last: boolean,
): Step[] {
  const graph = new Graph();
  // Until a server has voted there is no cluster to leave, only machines to release.
  const live = serversIn(record).some(({ voted }) => voted);
  let before = first;
  for (const node of removals) {
    const server = live && node.role === "server";
    const saved = graph.cluster("snapshot.save", {
      detail: "removal",
      node: node.name,
      after: [before],
      unless: !memberOfNode(observed, node)?.votes,
    });
    const drained = graph.node("node.drain", node, { after: [saved], unless: !isHealthy(node, observed) });
    const unlisted = graph.node("endpoint.leave", node, { after: [drained], unless: !server });
    const removed = graph.node("etcd.leave", node, {
      after: [unlisted],
      unless: !server || !!record.spec.etcd?.external,
    });
    const stopped = graph.node("kubelet.stop", node, {
      after: [removed],
      unless: !observed.nodes.get(node.name)?.facts?.marks.kubelet,
    });
    const deleted = graph.node("node.delete", node, { after: [stopped], unless: !live });
    before = graph.node("machine.release", node, { after: [deleted] });
  }
  graph.cluster("routes.withdraw", {
    after: [before],
    unless: !last || removals.length === 0 || record.spec.network.cni === "none",
  });
  return graph.steps;
}
