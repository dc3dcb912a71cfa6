// Which nodes a record has, as its spec changes.
import { blocksOf, type FullSpec, NODE_PREFIX, type NodeSpec, nodesOf, overlaps, refusal } from "@quorate/sdk/internal";
import { type ClusterRecord, type NodeRecord, serversIn } from "./record.ts";

/** A node with another role or on another host is another node, whatever its name. */
export const isSameNode = (a: NodeSpec, b: NodeSpec | undefined): boolean =>
  a.role === b?.role && a.machine?.host === b.machine?.host;

function keptOrLeaving(record: ClusterRecord, spec: FullSpec): NodeRecord[] {
  const [before, after] = [record.spec, spec].map((each) => new Map(nodesOf(each).map((node) => [node.name, node])));
  return record.nodes.map(({ leaving, ...node }) => {
    const was = leaving?.spec ?? before?.get(node.name);
    const stays = !was || (!leaving?.committed && isSameNode(was, after?.get(node.name)));
    return stays ? node : { ...node, leaving: leaving ?? { spec: was } };
  });
}

/** While no server has voted, any may be the first. Afterwards it only names one that stays. */
function seedOf(record: ClusterRecord): string {
  const servers = serversIn(record);
  const voters = servers.filter(({ voted }) => voted);
  const candidates = voters.length > 0 ? voters : servers.filter(({ leaving }) => !leaving);
  return (candidates.find(({ name }) => name === record.seed) ?? candidates[0])?.name ?? record.seed;
}

/**
 * Marks the nodes that the spec has dropped as leaving. Gives each new node a slot, and the first block of pod addresses
 * that no node has, `strangers`' included. A node that takes over a name is added once its namesake has left.
 */
export function withSpec(record: ClusterRecord, spec: FullSpec, strangers: readonly string[] = []): ClusterRecord {
  const known = new Set(record.nodes.map(({ name }) => name));
  const taken = new Set(record.nodes.map(({ podCIDR }) => podCIDR));
  const blocks = blocksOf(spec.network.podCIDR, NODE_PREFIX);
  const nextBlock = (): string => {
    for (let next = blocks.next(); !next.done; next = blocks.next()) {
      const block = next.value;
      if (!taken.has(block) && !strangers.some((range) => overlaps(range, block))) return block;
    }
    throw refusal(
      "pod-range-full",
      `The pod range ${spec.network.podCIDR} has no /${NODE_PREFIX} left for another node`,
    );
  };
  // A host may keep its marker after its node has left, so there a slot is never used twice.
  let slot = record.borrowed ? record.lastSlot : (record.nodes.at(-1)?.slot ?? 0);
  const added = nodesOf(spec)
    .filter(({ name }) => !known.has(name))
    .map(({ name }) => ({ name, slot: ++slot, podCIDR: nextBlock(), voted: false }));
  const next = { ...record, spec, lastSlot: slot, nodes: [...keptOrLeaving(record, spec), ...added] };
  return { ...next, seed: seedOf(next) };
}

/** The record once these nodes have left. */
export const without = (record: ClusterRecord, names: readonly string[]): ClusterRecord =>
  withSpec({ ...record, nodes: record.nodes.filter(({ name }) => !names.includes(name)) }, record.spec);

export const leaversIn = ({ nodes }: ClusterRecord): string[] =>
  nodes.filter(({ leaving }) => leaving).map(({ name }) => name);
