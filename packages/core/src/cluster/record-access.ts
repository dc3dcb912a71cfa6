import { type FullSpec, type NodeSpec, nodesOf } from "@quorate/sdk/internal";
import type { ClusterRecord, Inputs, NodeRecord } from "./record.ts";

export const inputsOf = ({ applied, etcdCredential, reloads }: Inputs): Inputs => ({
  applied,
  etcdCredential,
  reloads,
});

export type ClusterNode = NodeSpec & NodeRecord;

export const specsByName = (spec: FullSpec): Map<string, NodeSpec> =>
  new Map(nodesOf(spec).map((node) => [node.name, node]));

const joined = new WeakMap<ClusterRecord["nodes"], { spec: FullSpec; nodes: readonly ClusterNode[] }>();

/** Each node's record joined with its spec, in slot order. Cached, because every step calls this. */
export function nodesIn(record: Pick<ClusterRecord, "spec" | "nodes">): readonly ClusterNode[] {
  const kept = joined.get(record.nodes);
  if (kept?.spec === record.spec) return kept.nodes;
  const specs = specsByName(record.spec);
  const nodes = record.nodes.flatMap((node) => {
    const spec = node.leaving?.spec ?? specs.get(node.name);
    return spec ? [{ ...spec, ...node }] : [];
  });
  joined.set(record.nodes, { spec: record.spec, nodes });
  return nodes;
}

export const namesOf = (nodes: readonly { readonly name: string }[]): string[] => nodes.map(({ name }) => name);

export const serversIn = (record: ClusterRecord): ClusterNode[] =>
  nodesIn(record).filter(({ role }) => role === "server");

/** The servers that the API's load balancer should send requests to. */
export const targetsIn = (record: ClusterRecord): ClusterNode[] =>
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
export function stored<Key extends keyof ClusterRecord>(
  record: ClusterRecord,
  key: Key,
): NonNullable<ClusterRecord[Key]> {
  const value = record[key];
  if (value === undefined) throw new Error(`The record of ${record.name} has no ${key} yet`);
  return value;
}

/** The keys that the running operation has added to its intent. */
export const intentOf = <Own>({ operation }: ClusterRecord): Partial<Own> => (operation.intent ?? {}) as Partial<Own>;

/** The cluster is about to be created. A restored or adopted one is also `proposed`, but already has CAs. */
export const isNew = ({ stage, authorities }: ClusterRecord): boolean => stage === "proposed" && !authorities;

/** The digest of an add-on that is applied once, and never again. */
export const ONCE = "installed";

/** The digest that an add-on was last applied with. `storage` and `manifests` are stored under keys of their own. */
export function appliedDigestOf(
  { installed, manifestsDigest, addons }: ClusterRecord,
  addon: string,
): string | undefined {
  if (addon === "storage") return installed.includes(addon) ? ONCE : undefined;
  return addon === "manifests" ? manifestsDigest : addons?.[addon];
}

/** What every deadline, and every pause between polls, is multiplied by. */
export const timeoutScaleOf = (spec: Pick<FullSpec, "patience">): number => spec.patience ?? 1;
