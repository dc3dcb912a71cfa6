// Cancels the removals that an operation left unfinished, so that the next operation does not carry them out.
import { countOf, type NodeSpec } from "@quorate/sdk/internal";
import { withSpec } from "./membership.ts";
import { writtenAs } from "./merge-spec.ts";
import type { ClusterRecord } from "./record.ts";
import { specsByName } from "./record-access.ts";

/** The nodes whose removal can be cancelled: they have at most been drained, and no recovery is unfinished. */
export const withdrawable = ({ nodes, rebuild: recovery }: ClusterRecord): NodeSpec[] =>
  recovery
    ? []
    : nodes.flatMap(({ leaving }) => (leaving && (!leaving.committed || leaving.intact) ? leaving.spec : []));

/** Returns the record with the `withdrawable` nodes kept, each in place of any new node of the same name. */
export function withdrawn(record: ClusterRecord): ClusterRecord {
  const back = new Map(withdrawable(record).map((node) => [node.name, node]));
  if (back.size === 0) return record;
  const all = [...new Map([...specsByName(record.spec), ...back]).values()];
  const [servers, agents] = [writtenAs(record.name, "server", all), writtenAs(record.name, "agent", all)];
  const spec = { ...record.spec, servers, agents, ...(countOf(servers) % 2 === 0 && { allowEven: true }) };
  const nodes = record.nodes.map((node) => (back.has(node.name) ? { ...node, leaving: undefined } : node));
  return withSpec({ ...record, nodes, spec }, spec);
}
