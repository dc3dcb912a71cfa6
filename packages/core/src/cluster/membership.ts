// Keeps the record's list of nodes in step with its spec.

import {
  blocksOf,
  type FullSpec,
  familyOf,
  firstFew,
  NODE_PREFIX,
  type NodeSpec,
  nodesOf,
  overlaps,
  rangesIn,
  refusal,
} from "@quorate/sdk/internal";
import type { ClusterRecord, NodeRecord } from "./record.ts";
import { type ClusterNode, inputsOf, namesOf, serversIn, specsByName } from "./record-access.ts";

export const isServer = ({ role }: Pick<NodeSpec, "role">): boolean => role === "server";

/** A node with another role or on another host is another node, whatever its name. */
export const isSameNode = (a: NodeSpec, b: NodeSpec | undefined): boolean =>
  a.role === b?.role && a.machine?.host === b.machine?.host;

function keptOrLeaving(record: ClusterRecord, spec: FullSpec): NodeRecord[] {
  const [before, after] = [specsByName(record.spec), specsByName(spec)];
  return record.nodes.map(({ leaving, ...node }) => {
    const was = leaving?.spec ?? before.get(node.name);
    const stays = !was || (!leaving?.committed && isSameNode(was, after.get(node.name)));
    return stays ? node : { ...node, leaving: leaving ?? { spec: was } };
  });
}

/** Chooses `seed`. Any server will do until one has voted. After that it is a voter, if possible one that stays. */
function firstServerOf(record: ClusterRecord): string {
  if (record.rebuild) return record.seed;
  const servers = serversIn(record);
  const voters = servers.filter(({ voted }) => voted);
  const staying = (voters.length > 0 ? voters : servers).filter(({ leaving }) => !leaving);
  const undecided = voters.filter(({ leaving }) => !leaving?.committed);
  const candidates = [staying, undecided].find((some) => some.length > 0) ?? voters;
  return (candidates.find(({ name }) => name === record.seed) ?? candidates[0])?.name ?? record.seed;
}

function* freeBlocks(range: string, isFree: (block: string) => boolean): Generator<string, never> {
  const prefix = NODE_PREFIX[familyOf(range)];
  for (const block of blocksOf(range, prefix)) if (isFree(block)) yield block;
  throw refusal("pod-range-full", `The pod range ${range} has no /${prefix} left for another node`);
}

/**
 * Marks the nodes that the spec has dropped as leaving. Each new node gets a slot, and the first pod range that is
 * neither a node's nor in `reserved`. A node that reuses a name is added only once the old node has been removed.
 */
export function withSpec(record: ClusterRecord, spec: FullSpec, reserved: readonly string[] = []): ClusterRecord {
  const known = new Set(record.nodes.map(({ name }) => name));
  const taken = new Set(record.nodes.flatMap(({ podCIDR }) => rangesIn(podCIDR)));
  const isFree = (block: string): boolean =>
    !taken.has(block) && !reserved.flatMap(rangesIn).some((range) => overlaps(range, block));
  const pools = rangesIn(spec.network.podCIDR).map((range) => freeBlocks(range, isFree));
  const nextBlocks = (): string => pools.map((pool) => pool.next().value).join();
  // A user's host may keep its marker after its node is removed, so slots on hosts are never reused. Elsewhere a
  // replacement gets the lowest free slot, and so usually the address of the machine that it replaces.
  let slot = record.borrowed ? record.lastSlot : 0;
  const slots = new Set(record.nodes.map((node) => node.slot));
  const nextSlot = (): number => {
    do slot++;
    while (slots.has(slot));
    return slot;
  };
  const added = nodesOf(spec)
    .filter(({ name }) => !known.has(name))
    .map(({ name }) => ({ name, slot: nextSlot(), podCIDR: nextBlocks(), voted: false }));
  const nodes = [...keptOrLeaving(record, spec), ...added].sort((a, b) => a.slot - b.slot);
  const next = { ...record, spec, lastSlot: Math.max(slot, record.lastSlot), nodes };
  return { ...next, seed: firstServerOf(next) };
}

/** The record with its operation's requested spec and inputs. It is stored only when the operation accepts it. */
export function draftOf(record: ClusterRecord): ClusterRecord {
  const { wanted, intent } = record.operation;
  return withSpec({ ...record, ...(wanted && intent?.inputs && inputsOf(intent.inputs)) }, wanted ?? record.spec);
}

export const withoutNodes = (record: ClusterRecord, names: readonly string[]): ClusterRecord =>
  withSpec({ ...record, nodes: record.nodes.filter(({ name }) => !names.includes(name)) }, record.spec);

export const nodesBeingRemoved = ({ nodes }: ClusterRecord): string[] =>
  nodes.filter(({ leaving }) => leaving).map(({ name }) => name);

/** Commits these nodes to removal. Those that the spec lists then join again. The `intact` ones can still be kept. */
export function withRemovalCommitted(
  record: ClusterRecord,
  names: readonly string[],
  intact: readonly string[] = [],
): ClusterRecord {
  const specs = specsByName(record.spec);
  const nodes = record.nodes.map((node) => {
    const spec = node.leaving?.spec ?? specs.get(node.name);
    if (!spec || !names.includes(node.name)) return node;
    const leaving = { ...node.leaving, spec, committed: true, intact: intact.includes(node.name) || undefined };
    return { ...node, leaving };
  });
  return { ...record, nodes, seed: firstServerOf({ ...record, nodes }) };
}

/** Whether a node being removed is to join again on the same host of the user's. */
export const rejoinsOnSameHost = ({ borrowed, spec }: ClusterRecord, { name, leaving }: ClusterNode): boolean =>
  borrowed &&
  leaving !== undefined &&
  nodesOf(spec).some((node) => node.name === name && isSameNode(leaving.spec, node));

/** Records that the node is out of the cluster, and waits for its host to answer. */
export function withNodeParked(record: ClusterRecord, name: string): ClusterRecord {
  const nodes = withRemovalCommitted(record, [name]).nodes.map((node) =>
    node.name === name && node.leaving
      ? { ...node, voted: false, peerUrl: undefined, leaving: { ...node.leaving, parked: true } }
      : node,
  );
  return { ...record, nodes, seed: firstServerOf({ ...record, nodes }) };
}

/** `server-1` is short for `NAME-server-1`. */
export function nodeNamed({ name, nodes }: ClusterRecord, given: string): string {
  const names = namesOf(nodes);
  const found = [given, `${name}-${given}`].find((candidate) => names.includes(candidate));
  if (found) return found;
  const hint = names.length > 0 ? `Its nodes are ${firstFew(names, 12)}.` : undefined;
  throw refusal("unknown-node", `${name} has no node ${given}`, hint);
}
