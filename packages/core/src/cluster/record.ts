import {
  blocksOf,
  type Endpoint,
  type FullSpec,
  type Isolation,
  NODE_PREFIX,
  type NodeSpec,
  nodesOf,
  type Operation,
  overlaps,
  type Phase,
  refusal,
} from "@quorate/sdk";

export const RECORD_VERSION = 1;

export interface KeyPair {
  readonly cert: string;
  readonly key: string;
}

export interface Authorities {
  readonly cluster: KeyPair;
  readonly etcd: KeyPair;
  readonly frontProxy: KeyPair;
  readonly serviceAccount: { readonly key: string; readonly pub: string };
  /** The credential in the exported kubeconfig. */
  readonly admin: KeyPair;
}

/** What the first server had. Every later node gets the same. */
export interface Platform {
  readonly kubernetes: string;
  readonly isolation: Isolation;
  readonly cgroupVersion: 1 | 2;
  readonly etcdImage: string;
  /** Tags, given only where the machine's differs from kubeadm's own. */
  readonly pinned: { readonly etcd?: string; readonly dns?: string };
}

export interface NodeRecord {
  readonly name: string;
  readonly slot: number;
  readonly podCIDR: string;
  /** Stored before the server is added to etcd, so that its learner is known even if its machine is lost. */
  readonly peerUrl?: string;
  /** The server has held a vote in etcd, so its data cannot be made afresh by a join. */
  readonly voted: boolean;
}

export type Installation = "configuration" | "join rules" | "kube-proxy" | "dns";

export interface StoredOperation extends Operation {
  readonly timeoutMs?: number;
  /** The spec that was asked for, until a plan for it has been accepted. */
  readonly wanted?: FullSpec;
}

/** The spec, and the decisions that cannot be taken back. Never the graph of steps. */
export interface ClusterRecord {
  readonly version: typeof RECORD_VERSION;
  readonly id: string;
  readonly name: string;
  readonly createdAt: string;
  /** `proposed` has touched nothing, `building` has never been Ready, and `deleting` may have lost machines. */
  readonly stage: "proposed" | "building" | "built" | "deleting";
  readonly spec: FullSpec;
  readonly nodes: readonly NodeRecord[];
  /** The one server that may start etcd afresh, and only until it has voted. */
  readonly seed: string;
  readonly localPort: number;
  readonly authorities?: Authorities;
  readonly platform?: Platform;
  readonly endpoint?: Endpoint;
  /** How the daemon's machine reaches the API: at the endpoint itself, or at a local port that the driver or the daemon serves. */
  readonly access?: "direct" | "published" | "forwarded";
  readonly installed: readonly Installation[];
  readonly manifestsDigest?: string;
  readonly operation: StoredOperation;
  readonly seen?: { readonly phase: Phase; readonly at: string };
}

export type ClusterNode = NodeSpec & NodeRecord;

/** In the order in which they were added, whatever the spec's order is today. */
export function nodesIn(record: Pick<ClusterRecord, "spec" | "nodes">): ClusterNode[] {
  const specs = new Map(nodesOf(record.spec).map((node) => [node.name, node]));
  return record.nodes.flatMap((node) => {
    const spec = specs.get(node.name);
    return spec ? [{ ...spec, ...node }] : [];
  });
}

export const serversIn = (record: ClusterRecord): ClusterNode[] =>
  nodesIn(record).filter(({ role }) => role === "server");

export const withNode = (record: ClusterRecord, name: string, change: Partial<NodeRecord>): ClusterRecord => ({
  ...record,
  nodes: record.nodes.map((node) => (node.name === name ? { ...node, ...change } : node)),
});

/** Gives each new node the next slot, and the first block of pod addresses that no node has, `strangers`' included. */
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
  const lastSlot = record.nodes.at(-1)?.slot ?? 0;
  const added = nodesOf(spec)
    .filter(({ name }) => !known.has(name))
    .map(({ name }, index) => ({ name, slot: lastSlot + index + 1, podCIDR: nextBlock(), voted: false }));
  return { ...record, spec, nodes: [...record.nodes, ...added] };
}

/** For what an earlier step has stored. Its absence is a fault in the plan. */
export function stored<Key extends keyof ClusterRecord>(
  record: ClusterRecord,
  key: Key,
): NonNullable<ClusterRecord[Key]> {
  const value = record[key];
  if (value === undefined) throw new Error(`The record of ${record.name} has no ${key} yet`);
  return value;
}
