// Plans a rollout: updates the nodes in place for an upgrade, new settings, a renewal or a CA rotation.
import { endpointKind, hasOwnBalancer, nextEndpoint } from "../cluster/addresses.ts";
import { isByHand, isOutdated } from "../cluster/digests.ts";
import { halfJoinedKeyHolders } from "../cluster/key-guards.ts";
import { UPGRADING } from "../cluster/labels.ts";
import { isServer } from "../cluster/membership.ts";
import { type KubeNode, type MachineFacts, marksOf, type Observation } from "../cluster/observation.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { type ClusterNode, nodesIn, required } from "../cluster/record-access.ts";
import { etcdMinorOf, goesToEtcd36 } from "../cluster/rollout.ts";
import { needsRewrite } from "../cluster/secret-keys.ts";
import { type Gate, Graph, type Step } from "./graph.ts";
import { renewHealthChecks } from "./health-checks.ts";
import { isHealthy } from "./removal.ts";

interface RolloutPlanning {
  readonly graph: Graph;
  readonly record: ClusterRecord;
  readonly observed: Observation;
  /** The nodes that have joined, and whose machines run. */
  readonly nodes: readonly ClusterNode[];
  /** Uploads the bundle to the node, once, if it needs one. */
  staged(node: ClusterNode, after: Gate): Gate;
}

export const isDrained = (node: KubeNode | undefined): boolean =>
  node?.taints.some(({ key }) => key === UPGRADING.key) ?? false;

/** Whether the node has yet to get the upgrade's programs. The servers have them by the time that etcd leaves its step. */
export const lacksUpgrade = ({ roll, spec }: ClusterRecord, { binaries }: MachineFacts["marks"]): boolean =>
  roll?.from !== undefined && binaries !== spec.kubernetes?.version;

/** An official bundle holds keepalived only once the cluster has `api.vip`, so a move to one brings it. */
const bringsKeepalived = (record: ClusterRecord): boolean =>
  endpointKind(record) === "vip" && nextEndpoint(record) !== undefined && !record.spec.kubernetes?.bundle;

export const joinedNodes = (record: ClusterRecord, observed: Observation): ClusterNode[] =>
  nodesIn(record).filter((node) => marksOf(observed, node).joined && !node.leaving?.committed);

export function waitForRestart(graph: Graph, node: ClusterNode, after: Gate): Gate {
  const started = graph.node("kubelet.wait", node, { after: [after] });
  return graph.node("control-plane.wait", node, { after: [started], unless: !isServer(node) });
}

function verifyAndKeep(graph: Graph, node: ClusterNode, after: Gate): Gate {
  const back = graph.node("node.wait-restarted", node, { after: [after] });
  return graph.node("update.keep", node, { after: [graph.node("update.verify", node, { after: [back] })] });
}

/** Checks for hand edits and records what is broken. Skipped where an update has begun, which would distort both. */
function inspect({ graph, record, observed }: RolloutPlanning, outdated: readonly ClusterNode[], after: Gate): Gate {
  const begun = record.roll?.midway || [...(observed.kubeNodes?.values() ?? [])].some(isDrained);
  const checks = outdated
    .filter((node) => !marksOf(observed, node).rolling)
    .flatMap((node) => graph.node("edits.check", node, { after: [after] }));
  return [...checks, ...graph.cluster("baseline.record", { after: [after], unless: begun })];
}

/** The checks and preparations that run before any node is changed. */
function prepare(planning: RolloutPlanning, outdated: readonly ClusterNode[]): Gate {
  const { graph, record, observed, nodes, staged } = planning;
  const { from, before, unsurveyed, takesOver, crossesEtcd, midway } = required(record, "roll");
  // An update is in progress, so these have run. They could not run again while the only server is down.
  if (!unsurveyed && nodes.some((node) => marksOf(observed, node).rolling)) return [];
  const reached = graph.cluster("endpoint.reach", { unless: record.access !== undefined });
  const untouched =
    takesOver && !record.roll?.lapsed?.length && nodes.every((node) => isByHand(marksOf(observed, node)));
  const saved = graph.cluster("snapshot.save", {
    detail: "upgrade",
    after: [reached],
    unless: !(from && (before || (crossesEtcd && !midway))) && !untouched,
  });
  const inspected = renewHealthChecks(graph, record, nodes, [...saved, ...inspect(planning, outdated, saved)]);
  const [first] = nodes.filter(isServer);
  const lacksBalancer = first && hasOwnBalancer(record, first) && !record.platform?.balancerImage;
  const lacksKeepalived = bringsKeepalived(record) && !record.platform?.vipImage;
  const versionsRead =
    first && (unsurveyed || lacksBalancer || lacksKeepalived)
      ? graph.node("versions.read", first, { after: [staged(first, inspected)] })
      : inspected;
  const triesEtcd = first && before && (from || unsurveyed || crossesEtcd) && !record.spec.etcd?.external;
  const checked = triesEtcd
    ? graph.series(first, ["etcd.try", "etcd.check-tools"], [...staged(first, versionsRead), ...versionsRead])
    : versionsRead;
  const leaves35 = unsurveyed ? etcdMinorOf(record.platform) === "3.5" : goesToEtcd36(record);
  const tried = graph.cluster("etcd.save-members", {
    after: [checked],
    unless: !leaves35 || !!record.spec.etcd?.external,
  });
  if (!nextEndpoint(record)) return tried;
  const balanced = nodes
    .filter((node) => hasOwnBalancer(record, node))
    .map((node) => graph.node("balancer.configure", node, { after: [staged(node, tried), tried] }));
  return graph.cluster("endpoint.try-next", { after: [tried, ...balanced] });
}

/** Nodes with expired certificates restart together: they serve nothing now, and one alone cannot form a quorum. */
function updateTogether({ graph, record, staged }: RolloutPlanning, nodes: readonly ClusterNode[], after: Gate): Gate {
  if (nodes.length === 0) return after;
  const changed = nodes.flatMap((node) => graph.node("node.update", node, { after: [staged(node, after), after] }));
  const serving = nodes.flatMap((node) => waitForRestart(graph, node, changed));
  const podsRestarted = graph.cluster("pods.restart", { after: [serving], unless: !record.roll?.restartsPods });
  return nodes.flatMap((node) => verifyAndKeep(graph, node, podsRestarted));
}

function updateNode({ graph, record, observed, nodes, staged }: RolloutPlanning, node: ClusterNode, after: Gate): Gate {
  // A kubelet's minor upgrade needs a drained node. A single node is not drained, as its pods have nowhere to go.
  const drains = lacksUpgrade(record, marksOf(observed, node)) && nodes.length > 1 && isHealthy(node, observed);
  const drained = graph.node("node.drain", node, { after: [staged(node, after), after], unless: !drains });
  const leaderMoved = graph.node("leader.move", node, { after: [drained], unless: !isServer(node) });
  const updated = graph.node("node.update", node, { after: [leaderMoved] });
  return verifyAndKeep(graph, node, waitForRestart(graph, node, updated));
}

/** Updates `width` nodes at a time. An interrupted one goes first, and the leader last, so that it moves once. */
function updateInTurn(planning: RolloutPlanning, nodes: readonly ClusterNode[], width: number, after: Gate): Gate {
  const { observed } = planning;
  const rank = (node: ClusterNode): number =>
    marksOf(observed, node).rolling ? 0 : observed.nodes.get(node.name)?.etcd?.leads ? 2 : 1;
  const lanes: Gate[] = [];
  for (const [index, node] of nodes.toSorted((a, b) => rank(a) - rank(b)).entries())
    lanes[index % width] = updateNode(planning, node, lanes[index % width] ?? after);
  return lanes.length > 0 ? lanes.flat() : after;
}

/** A new endpoint takes two rollouts: every server's certificate must have its name before any node uses it. */
function complete({ graph, record, observed, nodes }: RolloutPlanning, after: Gate): void {
  if (nextEndpoint(record)) return void graph.cluster("endpoint.switch", { after: [after] });
  const published = graph.cluster("settings.publish", { after: [after] });
  const restarted = graph.steps.some(({ type }) => type === "pods.restart");
  const podsRestarted = graph.cluster("pods.restart", {
    after: [published],
    unless: restarted || !record.roll?.restartsPods,
  });
  const retired = nodes
    .filter((node) => marksOf(observed, node).balancer && !hasOwnBalancer(record, node))
    .map((node) => graph.node("balancer.stop", node, { after: [podsRestarted] }));
  const rewritten = graph.cluster("secrets.rewrite", { after: [podsRestarted], unless: !needsRewrite(record) });
  graph.cluster("rollout.finish", { after: [rewritten, ...retired] });
}

/** The nodes that may have joined but cannot be reached. The rollout stays unfinished while there are any. */
export const unreachableNodes = (record: ClusterRecord, { nodes }: Observation): string[] =>
  nodesIn(record).flatMap(({ name, leaving, voted }) => {
    const { machine, facts } = nodes.get(name) ?? {};
    return !facts && !leaving?.committed && (machine || voted) ? [name] : [];
  });

export function planRollout(record: ClusterRecord, observed: Observation): Step[] {
  const { roll, spec } = record;
  if (!roll) return [];
  const graph = new Graph();
  const nodes = joinedNodes(record, observed);
  const stagings = new Map<string, Gate>();
  const staged = (node: ClusterNode, after: Gate): Gate => {
    const lacksBalancer =
      hasOwnBalancer(record, node) &&
      (bringsKeepalived(record) || (node.handBuilt && !marksOf(observed, node).balancer));
    const unless = !lacksUpgrade(record, marksOf(observed, node)) && !lacksBalancer;
    if (!stagings.has(node.name)) stagings.set(node.name, graph.node("bundle.stage", node, { after: [after], unless }));
    return stagings.get(node.name) ?? [];
  };
  const planning: RolloutPlanning = { graph, record, observed, nodes, staged };

  const outdated = nodes.filter((node) => isOutdated(record, node.role, marksOf(observed, node)));
  const expired = outdated.filter((node) => roll.lapsed?.includes(node.name) && !isHealthy(node, observed));
  const rest = outdated.filter((node) => !expired.includes(node));
  const renewed = updateTogether(planning, expired, prepare(planning, outdated));
  const servers = updateInTurn(planning, rest.filter(isServer), 1, renewed);
  const agents = rest.filter((node) => !isServer(node));
  const done = updateInTurn(planning, agents, spec.maxUnavailable ?? 1, servers);
  const missed = [...unreachableNodes(record, observed), ...halfJoinedKeyHolders(record, observed)];
  if (missed.length === 0) complete(planning, done);
  return graph.steps;
}
