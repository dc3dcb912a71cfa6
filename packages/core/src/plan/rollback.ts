// Plans the rollback of the nodes on which a rollout has failed.
import { hasOwnBalancer, nextEndpoint } from "../cluster/addresses.ts";
import { isServer } from "../cluster/membership.ts";
import { marksOf, type Observation } from "../cluster/observation.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { type ClusterNode, namesOf, required } from "../cluster/record-access.ts";
import { etcdMinorOf } from "../cluster/rollout.ts";
import { type Gate, Graph, type Step } from "./graph.ts";
import { isDrained, joinedNodes, waitForRestart } from "./rollout.ts";

/** Why restoring the node's earlier files would not help, if so. */
function whyNotRollBack(record: ClusterRecord, { nodes }: Observation, node: ClusterNode): string | undefined {
  const { lapsed: expired = [], crossesEtcd } = required(record, "roll");
  if (expired.includes(node.name)) return "its earlier certificates have expired";
  if (!crossesEtcd || !isServer(node) || record.spec.etcd?.external) return undefined;
  const minor = etcdMinorOf(record.platform);
  const others = [...nodes].flatMap(([name, { etcd }]) => (name === node.name ? [] : (etcd?.report?.version ?? [])));
  const isLast = others.every((version) => version.startsWith(`${minor}.`));
  return isLast ? `etcd cannot go back from ${minor} once all of its members run that version` : undefined;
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
    const serving = waitForRestart(graph, node, graph.node("update.roll-back", node, { after: [leaderMoved] }));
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
