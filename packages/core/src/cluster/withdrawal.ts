// Taking back the removals that an operation has left, so that no other one carries them out.
import { countOf, type NodeSpec, nodesOf } from "@quorate/sdk/internal";
import { withSpec } from "./membership.ts";
import { writtenAs } from "./merge-spec.ts";
import type { ClusterRecord } from "./record.ts";

/** The nodes that are to leave, and have at most been drained. A recovery's own are part of it. */
export const withdrawable = ({ nodes, rebuild }: ClusterRecord): NodeSpec[] =>
  rebuild
    ? []
    : nodes.flatMap(({ leaving }) => (leaving && (!leaving.committed || leaving.intact) ? leaving.spec : []));

/** The record in which those nodes stay, each instead of any newcomer that was to take its name. */
export function withdrawn(record: ClusterRecord): ClusterRecord {
  const back = new Map(withdrawable(record).map((node) => [node.name, node]));
  if (back.size === 0) return record;
  const all = [...new Map([...nodesOf(record.spec).map((node) => [node.name, node] as const), ...back]).values()];
  const [servers, agents] = [writtenAs(record.name, "server", all), writtenAs(record.name, "agent", all)];
  const spec = { ...record.spec, servers, agents, ...(countOf(servers) % 2 === 0 && { allowEven: true }) };
  const nodes = record.nodes.map((node) => (back.has(node.name) ? { ...node, leaving: undefined } : node));
  return withSpec({ ...record, nodes, spec }, spec);
}
