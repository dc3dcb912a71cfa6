// Creating a cluster is growing it from nothing, so one plan serves both.

import { endpointKind } from "../cluster/addresses.ts";
import { type Mark, marksOf, type Observation } from "../cluster/observation.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import type { ClusterNode } from "../cluster/record-access.ts";
import { supplyImages } from "./addons.ts";
import { type Gate, Graph, type Step } from "./graph.ts";
import type { Digests, Planning, PreparedNode, StartedNode } from "./planning.ts";
import { prepareMachines } from "./provision.ts";
import { makeUsable } from "./usable.ts";

/** The points in the first server's start that the other nodes wait for. */
interface FirstServerGates {
  /** etcd runs. */
  readonly voting: Gate;
  /** The API answers through its endpoint. */
  readonly reachable: Gate;
  /** The node's Node object exists. */
  registered(node: ClusterNode): Gate;
  /** Every server's Node exists. If a kubelet created one, the controller manager would choose its pod range. */
  readonly serversRegistered: Gate;
}

/** The first server alone starts etcd, and its kubelet has to run before there is an API for it to call. */
function startFirstServer(
  { graph, record, mark, joined }: Planning,
  { node, prepared }: PreparedNode,
  versionsRead: Gate,
): { initialised: Gate; voting: Gate; serving: Gate } {
  const unless = joined(node);
  const external = record.spec.etcd?.external !== undefined;
  const started = graph.node("kubelet.start", node, { after: [prepared], unless: !!mark(node, "kubelet") });
  // Create etcd's data while the kubelet starts. Any earlier, it would hold the machine's lock and delay that start.
  const initialised = external
    ? graph.node("etcd.check-external", node, { after: [versionsRead], unless: node.voted })
    : graph.node("etcd.init", node, { after: [started], unless: node.voted });
  const voting = graph.node("etcd.start", node, { after: [initialised, started], unless: unless || external });
  const answering = graph.node("api.start", node, { after: [voting], unless });
  const serving = graph.cluster("recovery.finish", { after: [answering], unless: !record.rebuild });
  return { initialised, voting, serving };
}

/** The kubelet is restarted only while no pod is starting, since it could leave that pod half created. */
function completeFirstServer(
  { graph, joined }: Planning,
  { node, routed }: PreparedNode,
  { serversRegistered }: FirstServerGates,
): StartedNode {
  const unless = joined(node);
  const controlling = graph.node("controllers.start", node, { after: [serversRegistered], unless });
  const kubelet = graph.node("kubelet.restart", node, { after: [controlling, routed], unless });
  return { node, kubelet, controlling };
}

/**
 * A new cluster's second server starts alongside the first, before there is an API. That makes use of the 5 s that etcd
 * requires before it adds the third.
 */
function startSecond(
  { graph }: Planning,
  { node, prepared, routed }: PreparedNode,
  gates: FirstServerGates,
): StartedNode {
  const started = graph.node("kubelet.start", node, { after: [prepared] });
  const voting = graph.node("etcd.join", node, { after: [started, gates.voting] });
  const served = graph.node("api.start", node, { after: [voting] });
  const kubelet = graph.node("kubelet.restart", node, { after: [served, routed, gates.serversRegistered] });
  return { node, kubelet, controlling: graph.node("controllers.start", node, { after: [kubelet] }) };
}

/** Nodes join in parallel, except that the membership lock lets one server at a time join etcd. */
function startOthers(
  { graph, record, mark, joined }: Planning,
  others: readonly PreparedNode[],
  { registered, reachable, serversRegistered }: FirstServerGates,
  supplied: ReadonlyMap<string, Gate>,
): StartedNode[] {
  // An interrupted join may have left a learner, and etcd takes no other until that one votes.
  const begun = ({ node }: PreparedNode): boolean => node.peerUrl !== undefined && !node.voted;
  let resumed: Gate = [];
  const start = (machine: PreparedNode): StartedNode => {
    const { node, prepared, routed } = machine;
    const unless = joined(node);
    const kubelet = graph.node("kubelet.start", node, {
      after: [prepared, routed, registered(node), reachable, supplied.get(node.name) ?? []],
      unless: !!mark(node, "kubelet"),
    });
    if (node.role === "agent") return { node, kubelet, controlling: [] };
    const voting = record.spec.etcd?.external
      ? graph.node("etcd.check-external", node, { after: [kubelet], unless: node.voted })
      : graph.node("etcd.join", node, { after: [kubelet, resumed], unless: unless && node.voted });
    if (begun(machine)) resumed = voting;
    const served = graph.node("api.start", node, { after: [voting], unless });
    const controlling = graph.node("controllers.start", node, { after: [served, serversRegistered], unless });
    return { node, kubelet, controlling };
  };
  return others.toSorted((a, b) => Number(begun(b)) - Number(begun(a))).map(start);
}

/** Not behind a user's balancer: whether servers must bypass it is known only once the first one serves. */
const canSecondStartEarly = ({ record, mark }: Planning, first: ClusterNode): boolean =>
  !mark(first, "kubelet") && !record.rebuild && !record.spec.etcd?.external && endpointKind(record) !== "user";

/** `nodes` are the nodes to plan for, which leaves out the unreachable ones. */
export function planGrowth(
  record: ClusterRecord,
  observed: Observation,
  digests: Digests,
  nodes: readonly ClusterNode[],
): Step[] {
  const graph = new Graph();
  const mark = (node: ClusterNode, which: Mark): string | undefined => marksOf(observed, node)[which];
  const joined = (node: ClusterNode): boolean => !!mark(node, "joined");
  const planning: Planning = { graph, record, observed, digests, mark, joined };

  const { machines, endpoint, versionsRead } = prepareMachines(planning, nodes);
  const first = machines.find(({ node }) => node.name === record.seed);
  if (!first) throw new Error(`${record.name} has no server ${record.seed}`);

  const { initialised, voting, serving } = startFirstServer(planning, first, versionsRead);
  // Nothing waits for these steps. They use the cores that are idle while etcd starts.
  for (const { node, prepared } of machines)
    graph.node("images.unpack", node, {
      after: [prepared, initialised],
      unless: record.bare || record.platform?.upgraded || !!mark(node, "kubelet"),
    });
  graph.node("etcd.check-tools", first.node, {
    after: [first.prepared, initialised],
    unless: record.stage === "built" || joined(first.node) || !!record.rebuild || !!record.spec.etcd?.external,
  });
  const supplied = supplyImages(planning, machines, initialised);
  const reachable = graph.cluster("endpoint.reach", { after: [endpoint, serving], unless: endpoint.length === 0 });
  const registrations = new Map(
    nodes.map((node) => [node, graph.node("node.register", node, { after: [serving], unless: joined(node) })]),
  );
  const registered = (node: ClusterNode): Gate => registrations.get(node) ?? [];
  const serversRegistered = nodes.filter(({ role }) => role === "server").flatMap(registered);
  const gates: FirstServerGates = { voting, reachable, registered, serversRegistered };

  const second = canSecondStartEarly(planning, first.node)
    ? machines.find((machine) => machine !== first && machine.node.role === "server")
    : undefined;
  const others = machines.filter((machine) => machine !== first && machine !== second);
  const firstStarted = completeFirstServer(planning, first, gates);
  const started = [firstStarted, ...(second ? [startSecond(planning, second, gates)] : [])];
  makeUsable(
    planning,
    [...started, ...startOthers(planning, others, gates, record.stage === "built" ? supplied : new Map())],
    firstStarted,
    reachable,
    [...supplied.values()].flat(),
  );
  return graph.steps;
}
