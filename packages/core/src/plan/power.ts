// The steps of stopping, starting and restarting nodes, and of a drill.

import { hasDrifted, restorable } from "../cluster/drift.ts";
import { isServer } from "../cluster/membership.ts";
import type { Observation } from "../cluster/observation.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { type ClusterNode, nodesIn } from "../cluster/record-access.ts";
import { type Gate, Graph, type Step, stepsOf } from "./graph.ts";

type Node = Pick<ClusterNode, "name" | "role">;

const waitReady = (graph: Graph, node: Node, after?: Gate): Gate =>
  graph.series(node, [isServer(node) && "control-plane.wait", "node.wait-restarted"], after);

/**
 * All pods end first, while the API and DNS still serve them. The leader's etcd stops last. It would otherwise spend
 * 7 s trying to pass leadership to a member that is stopping too.
 */
export function planStop(nodes: readonly Node[], leader: string | undefined): Step[] {
  const graph = new Graph();
  const ended = nodes.flatMap((node) => graph.node("pods.stop", node));
  const followers: string[] = [];
  for (const node of nodes.toSorted((a, b) => Number(a.name === leader) - Number(b.name === leader))) {
    const stopped = graph.node("control-plane.stop", node, { after: [ended, node.name === leader ? followers : []] });
    graph.node("machine.off", node, { after: [stopped] });
    if (isServer(node)) followers.push(...stopped);
  }
  return graph.steps;
}

export const planPowerOn = (nodes: readonly Node[]): Step[] =>
  stepsOf((graph) => nodes.map((node) => graph.node("machine.on", node)));

/** All at once, since no server is ready before a quorum of them runs. */
export const planWaitReady = (nodes: readonly Node[]): Step[] =>
  stepsOf((graph) => nodes.map((node) => waitReady(graph, node)));

/** Restores the setup of machines that kept only their data, as after `docker system prune` on a stopped cluster. */
export function planRestoreSetup(record: ClusterRecord, observed: Observation): Step[] {
  const graph = new Graph();
  const published = graph.cluster("ports.publish", { unless: !hasDrifted(observed, "ports") });
  for (const node of nodesIn(record))
    graph.node("setup.restore", node, {
      after: [published],
      unless: !restorable(record, node, observed).includes("everything"),
    });
  return graph.steps;
}

/**
 * Followers first, then the leader, so that leadership moves only once, and then the agents. A single node is not
 * drained, since its pods have nowhere to go.
 */
export function planRestart(
  nodes: readonly Node[],
  leader: string | undefined,
  drains = (_name: string): boolean => nodes.length > 1,
): Step[] {
  const graph = new Graph();
  const rank = (node: Node): number => (isServer(node) ? Number(node.name === leader) : 2);
  let previous: Gate = [];
  for (const node of nodes.toSorted((a, b) => rank(a) - rank(b))) {
    const emptied = graph.series(node, [drains(node.name) && "node.drain", "pods.stop"], previous);
    const stop = isServer(node)
      ? (["leader.move", "control-plane.step-down"] as const)
      : (["control-plane.stop"] as const);
    previous = waitReady(graph, node, graph.series(node, [...stop, "machine.off", "machine.on"], emptied));
  }
  return graph.steps;
}

/** The leader goes first. Otherwise leadership could keep moving ahead of the drill, and no leader ever be cut. */
export function planDrill(nodes: readonly Node[], leader: string | undefined): Step[] {
  const graph = new Graph();
  let previous: Gate = [];
  for (const node of nodes.filter(isServer).toSorted((a, b) => Number(b.name === leader) - Number(a.name === leader))) {
    const on = graph.series(node, ["drill.start-writes", "drill.cut", "drill.keep-writing", "machine.on"], previous);
    previous = graph.node("drill.check", node, { after: [waitReady(graph, node, on)] });
  }
  return graph.steps;
}
