import { hasDrifted, restorable } from "../cluster/drift.ts";
import type { Observation } from "../cluster/observation.ts";
import { type ClusterRecord, nodesIn } from "../cluster/record.ts";
import { Graph, type Step } from "./graph.ts";

/** What `start` sets up again, where the driver has lost all of a stopped cluster but its data. */
export function planRestoreSetup(record: ClusterRecord, observed: Observation): Step[] {
  const graph = new Graph();
  const published = graph.cluster("publish ports", { unless: !hasDrifted(record, observed, "ports") });
  for (const node of nodesIn(record))
    graph.node("restore its setup", node, {
      after: [published],
      unless: !restorable(record, node, observed).includes("everything"),
    });
  return graph.steps;
}
