import { type FullSpec, type NodeSpec, nodesOf } from "@quorate/sdk/internal";
import type { ClusterRecord, Inputs, NodeRecord } from "./record.ts";

/** Picks the keys of `Inputs` out of a record. */
export const inputsOf = ({ applied, etcdCredential, securityFiles, reloads }: Inputs): Inputs => ({
  applied,
  etcdCredential,
  securityFiles,
  reloads,
});

export type ClusterNode = NodeSpec & NodeRecord;

export const specsByName = (spec: FullSpec): Map<string, NodeSpec> =>
  new Map(nodesOf(spec).map((node) => [node.name, node]));

const nodesCache = new WeakMap<ClusterRecord["nodes"], { spec: FullSpec; nodes: readonly ClusterNode[] }>();

/** Each node's record merged with its spec, in slot order. Cached, because every step calls this. */
export function nodesIn(record: Pick<ClusterRecord, "spec" | "nodes">): readonly ClusterNode[] {
  const cached = nodesCache.get(record.nodes);
  if (cached?.spec === record.spec) return cached.nodes;
  const specs = specsByName(record.spec);
  const nodes = record.nodes.flatMap((node) => {
    const spec = node.leaving?.spec ?? specs.get(node.name);
    return spec ? [{ ...spec, ...node }] : [];
  });
  nodesCache.set(record.nodes, { spec: record.spec, nodes });
  return nodes;
}

export const namesOf = (nodes: readonly { readonly name: string }[]): string[] => nodes.map(({ name }) => name);

export const serversIn = (record: ClusterRecord): ClusterNode[] =>
  nodesIn(record).filter(({ role }) => role === "server");

/** A server that is being removed gets API requests until its removal can no longer be cancelled. */
export const serversBehindBalancer = (record: ClusterRecord): ClusterNode[] =>
  serversIn(record).filter(({ leaving }) => !leaving?.committed);

/** The record without the servers that have yet to join, which do not count towards quorum. */
export const withoutJoiningServers = (record: ClusterRecord): ClusterRecord => ({
  ...record,
  nodes: nodesIn(record).filter(({ role, voted }) => role === "agent" || voted),
});

export const withNode = (record: ClusterRecord, name: string, change: Partial<NodeRecord>): ClusterRecord => ({
  ...record,
  nodes: record.nodes.map((node) => (node.name === name ? { ...node, ...change } : node)),
});

/** Returns a key that an earlier step must have stored. If it is missing, the plan has a bug. */
export function required<Key extends keyof ClusterRecord>(
  record: ClusterRecord,
  key: Key,
): NonNullable<ClusterRecord[Key]> {
  const value = record[key];
  if (value === undefined) throw new Error(`The record of ${record.name} has no ${key} yet`);
  return value;
}

/** What the running operation has stored in order to be resumed. `Keys` are those that its kind adds to `Intent`. */
export const intentOf = <Keys>({ operation }: ClusterRecord): Partial<Keys> =>
  (operation.intent ?? {}) as Partial<Keys>;

/** The cluster is about to be created. A restored or adopted one is also `proposed`, but already has CAs. */
export const isNew = ({ stage, authorities }: ClusterRecord): boolean => stage === "proposed" && !authorities;

/** What every deadline, and every pause between polls, is multiplied by. */
export const timeoutScaleOf = (spec: Pick<FullSpec, "patience">): number => spec.patience ?? 1;
