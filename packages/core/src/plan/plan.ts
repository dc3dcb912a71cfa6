import { isServing, type Observed } from "../cluster/observed.ts";
import { type ClusterRecord, nodesIn, serversIn } from "../cluster/record.ts";
import { Graph, type Step } from "./graph.ts";
import { type Digests, planGrowth } from "./growth.ts";
import { refusalOf } from "./refusals.ts";

export interface Plan {
  readonly steps: readonly Step[];
  /** These steps only bring the cluster back, so that the next look at it can plan the rest. */
  readonly partial: boolean;
}

/** The opposite of a join: start every member, and only then wait for quorum. */
function planRevival(record: ClusterRecord, { nodes }: Observed): Step[] {
  const graph = new Graph();
  for (const node of nodesIn(record)) {
    const state = nodes.get(node.name)?.machine?.state;
    graph.node("boot", node, { unless: state === undefined || state === "running" });
  }
  // What a machine holds is read once it runs, and may yet be a reason to refuse.
  if (graph.steps.length > 0) return graph.steps;
  for (const server of serversIn(record)) {
    const seen = nodes.get(server.name);
    graph.node("await the server", server, { unless: !seen?.facts?.marks.joined || isServing(seen) });
  }
  return graph.steps;
}

/** From what is wanted and what is there, the steps between them. Throws a refusal where no steps are safe. */
export function plan(record: ClusterRecord, observed: Observed, digests: Digests): Plan {
  const refusal = refusalOf(record, observed);
  if (refusal) throw refusal;
  const revival = planRevival(record, observed);
  return revival.length > 0
    ? { steps: revival, partial: true }
    : { steps: planGrowth(record, observed, digests), partial: false };
}
