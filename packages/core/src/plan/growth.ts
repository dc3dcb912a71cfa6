// Creating a cluster is growing it from nothing, so one plan serves both.

import { endpointKind } from "../cluster/addresses.ts";
import type { Mark, Observation } from "../cluster/observation.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import type { ClusterNode } from "../cluster/record-access.ts";
import { type Gate, Graph, type Step } from "./graph.ts";
import type { Digests, Planning, PreparedNode, StartedNode } from "./planning.ts";
import { prepareMachines } from "./provision.ts";
import { makeUsable } from "./usable.ts";

/** What the other nodes wait for. */
interface FirstServerGates {
  /** etcd runs. */
  readonly voting: Gate;
  /** The API answers through its endpoint. */
  readonly reachable: Gate;
  /** The node has its Node. */
  registered(node: ClusterNode): Gate;
  /** Every server has. A controller manager would give a pod range of its own choice to a Node that a kubelet made. */
  readonly numbered: Gate;
}

/** The first server alone starts etcd, and its kubelet has to run before there is an API for it to call. */
function startFirstServer(
  { graph, record, mark, joined }: Planning,
  { node, prepared }: PreparedNode,
  surveyed: Gate,
): { initialised: Gate; voting: Gate; serving: Gate } {
  const unless = joined(node);
  const external = record.spec.etcd?.external !== undefined;
  const started = graph.node("kubelet.start", node, { after: [prepared], unless: !!mark(node, "kubelet") });
  // etcd's data is made while the kubelet comes up. Any earlier, it would keep the machine's lock from those steps.
  const initialised = external
    ? graph.node("etcd.check-external", node, { after: [surveyed], unless: node.voted })
    : graph.node("etcd.init", node, { after: [started], unless: node.voted });
  const voting = graph.node("etcd.start", node, { after: [initialised, started], unless: unless || external });
  const answering = graph.node("api.start", node, { after: [voting], unless });
  const serving = graph.cluster("recovery.finish", { after: [answering], unless: !record.rebuild });
  return { initialised, voting, serving };
}

/** A kubelet is restarted only between the starts of its pods, since it might otherwise leave one half made. */
function completeFirstServer(
  { graph, joined }: Planning,
  { node, routed }: PreparedNode,
  { numbered }: FirstServerGates,
): StartedNode {
  const unless = joined(node);
  const controlling = graph.node("controllers.start", node, { after: [numbered], unless });
  const kubelet = graph.node("kubelet.restart", node, { after: [controlling, routed], unless });
  return { node, kubelet, controlling };
}

/**
 * The second server of a new cluster starts beside the first, with no API to call either. That fills the 5 s for which
 * etcd then makes the third wait.
 */
function startSecond(
  { graph }: Planning,
  { node, prepared, routed }: PreparedNode,
  founded: FirstServerGates,
): StartedNode {
  const started = graph.node("kubelet.start", node, { after: [prepared] });
  const voting = graph.node("etcd.join", node, { after: [started, founded.voting] });
  const served = graph.node("api.start", node, { after: [voting] });
  const kubelet = graph.node("kubelet.restart", node, { after: [served, routed, founded.numbered] });
  return { node, kubelet, controlling: graph.node("controllers.start", node, { after: [kubelet] }) };
}

/** Agents join side by side. Servers do too, but for etcd, where they take turns at the lock. */
function startJoiners(
  { graph, record, mark, joined }: Planning,
  joiners: readonly PreparedNode[],
  { registered, reachable, numbered }: FirstServerGates,
): StartedNode[] {
  // An interrupted join may have left a learner, and etcd takes no other until that one votes.
  const begun = ({ node }: PreparedNode): boolean => node.peerUrl !== undefined && !node.voted;
  let resumed: Gate = [];
  const start = (joiner: PreparedNode): StartedNode => {
    const { node, prepared, routed } = joiner;
    const unless = joined(node);
    const kubelet = graph.node("kubelet.start", node, {
      after: [prepared, routed, registered(node), reachable],
      unless: !!mark(node, "kubelet"),
    });
    if (node.role === "agent") return { node, kubelet, controlling: [] };
    const voting = record.spec.etcd?.external
      ? graph.node("etcd.check-external", node, { after: [kubelet], unless: node.voted })
      : graph.node("etcd.join", node, { after: [kubelet, resumed], unless: unless && node.voted });
    if (begun(joiner)) resumed = voting;
    const served = graph.node("api.start", node, { after: [voting], unless });
    const controlling = graph.node("controllers.start", node, { after: [served, numbered], unless });
    return { node, kubelet, controlling };
  };
  return joiners.toSorted((a, b) => Number(begun(b)) - Number(begun(a))).map(start);
}

/** Whether the servers must bypass a user's balancer is known only once the first one serves. */
const canSecondStartEarly = ({ record, mark }: Planning, seed: ClusterNode): boolean =>
  !mark(seed, "kubelet") && !record.rebuild && !record.spec.etcd?.external && endpointKind(record) !== "own";

/** `nodes` are those that can take steps. */
export function planGrowth(
  record: ClusterRecord,
  observed: Observation,
  digests: Digests,
  nodes: readonly ClusterNode[],
): Step[] {
  const graph = new Graph();
  const mark = ({ name }: ClusterNode, which: Mark): string | undefined =>
    observed.nodes.get(name)?.facts?.marks[which];
  const joined = (node: ClusterNode): boolean => !!mark(node, "joined");
  const planning: Planning = { graph, record, observed, digests, mark, joined };

  const { machines, endpoint, surveyed } = prepareMachines(planning, nodes);
  const first = machines.find(({ node }) => node.name === record.seed);
  if (!first) throw new Error(`${record.name} has no server ${record.seed}`);

  const { initialised, voting, serving } = startFirstServer(planning, first, surveyed);
  // Nothing waits for these. They are work for the cores that are idle while etcd starts.
  for (const { node, prepared } of machines)
    graph.node("images.unpack", node, {
      after: [prepared, initialised],
      unless: record.bare || record.platform?.upgraded || !!mark(node, "kubelet"),
    });
  const reachable = graph.cluster("endpoint.reach", { after: [endpoint, serving], unless: endpoint.length === 0 });
  const registrations = new Map(
    nodes.map((node) => [node, graph.node("node.register", node, { after: [serving], unless: joined(node) })]),
  );
  const registered = (node: ClusterNode): Gate => registrations.get(node) ?? [];
  const numbered = nodes.filter(({ role }) => role === "server").flatMap(registered);
  const founded: FirstServerGates = { voting, reachable, registered, numbered };

  const second = canSecondStartEarly(planning, first.node)
    ? machines.find((machine) => machine !== first && machine.node.role === "server")
    : undefined;
  const joiners = machines.filter((machine) => machine !== first && machine !== second);
  const seed = completeFirstServer(planning, first, founded);
  const started = [seed, ...(second ? [startSecond(planning, second, founded)] : [])];
  makeUsable(planning, [...started, ...startJoiners(planning, joiners, founded)], seed, reachable);
  return graph.steps;
}
