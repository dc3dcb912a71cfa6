import { endpointKind, hasOwnBalancer, nextEndpoint } from "../cluster/addresses.ts";
import { renewsHealthChecks } from "../cluster/anonymous.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import type { ClusterNode } from "../cluster/record-access.ts";
import type { Gate, Graph } from "./graph.ts";

/**
 * Gives the balancers a new certificate for their health checks, before a rollout changes any server. So they have one
 * by the time that a server demands it, and it follows each renewal and each stage of a CA rotation.
 */
export function renewHealthChecks(
  graph: Graph,
  record: ClusterRecord,
  nodes: readonly ClusterNode[],
  after: Gate,
): Gate {
  // A move to another endpoint sets its balancers up anyway.
  if (!renewsHealthChecks(record) || nextEndpoint(record)) return after;
  const published = graph.cluster("endpoint.publish", { after: [after], unless: endpointKind(record) !== "driver" });
  // One at a time, since a reload soon cuts the connections that go through a balancer.
  return nodes
    .filter((node) => hasOwnBalancer(record, node))
    .reduce((gate, node) => graph.node("balancer.configure", node, { after: [gate] }), published);
}
