// Plans the rollback of the nodes on which a rollout has failed.
import { hasOwnBalancer, nextEndpoint } from "../cluster/addresses.ts";
import { isServer } from "../cluster/membership.ts";
import { marksOf, type Observation } from "../cluster/observation.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { type ClusterNode, namesOf, required } from "../cluster/record-access.ts";
import { etcdMinorOf } from "../cluster/rollout.ts";
import { type Gate, Graph, type Step } from "./graph.ts";
import { isDrained, joinedNodes, waitForRestart } from "./rollout.ts";

/** The `detail` of a rollback that first makes sure that the node's new etcd has not opened the data. */
export const UNLESS_OPENED = "unless-opened";

export const whyEtcdStays = ({ platform }: ClusterRecord): string =>
  `etcd cannot go back from ${etcdMinorOf(platform)} once all of its members have run that version`;

const runsNewEtcd = (record: ClusterRecord, { nodes }: Observation, name: string): boolean | undefined =>
  nodes.get(name)?.etcd?.report?.version?.startsWith(`${etcdMinorOf(record.platform)}.`);

/** Whether no other member is seen to hold etcd at its earlier minor. */
const isLastToCross = (record: ClusterRecord, observed: Observation, node: ClusterNode): boolean =>
  !!record.roll?.crossesEtcd &&
  isServer(node) &&
  !record.spec.etcd?.external &&
  [...observed.nodes.keys()].every((name) => name === node.name || runsNewEtcd(record, observed, name) !== false);

/** Why restoring the node's earlier files would not help, if so. */
function whyNotRollBack(record: ClusterRecord, observed: Observation, node: ClusterNode): string | undefined {
  if (required(record, "roll").lapsed?.includes(node.name)) return "its earlier certificates have expired";
  const crossed = isLastToCross(record, observed, node) && runsNewEtcd(record, observed, node.name);
  return crossed ? whyEtcdStays(record) : undefined;
}

interface Rollback {
  readonly steps: readonly Step[];
  readonly undone: readonly string[];
  readonly left: readonly { readonly name: string; readonly why: string }[];
}

/** Restores the earlier files of the nodes whose update was in progress, and uncordons the drained ones. */
export function planRollback(record: ClusterRecord, observed: Observation): Rollback {
  const graph = new Graph();
  const nodes = joinedNodes(record, observed);
  const inProgress = nodes.filter((node) => marksOf(observed, node).rolling);
  const left = inProgress.flatMap((node) => {
    const why = whyNotRollBack(record, observed, node);
    return why ? [{ name: node.name, why }] : [];
  });
  const undone = inProgress.filter((node) => !left.some(({ name }) => name === node.name));
  const abandonsMove = nextEndpoint(record) && record.roll?.before && left.length === 0;
  const restore = (node: ClusterNode): Gate => {
    const leaderMoved = graph.node("leader.move", node, { unless: !isServer(node) });
    const detail = isLastToCross(record, observed, node) ? UNLESS_OPENED : undefined;
    const serving = waitForRestart(graph, node, graph.node("update.roll-back", node, { after: [leaderMoved], detail }));
    return graph.node("node.wait-restarted", node, { after: [serving] });
  };
  for (const node of nodes) {
    const back = undone.includes(node) ? restore(node) : [];
    const drained = isDrained(observed.kubeNodes?.get(node.name));
    graph.node("node.register", node, { after: [back], unless: !undone.includes(node) && !drained });
    graph.node("balancer.restore", node, { after: [back], unless: !abandonsMove || !hasOwnBalancer(record, node) });
  }
  return { steps: graph.steps, undone: namesOf(undone), left };
}
