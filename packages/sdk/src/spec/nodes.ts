import type { CaFiles } from "./certificates.ts";
import { type Network, rangesOf } from "./network.ts";
import type { DriverSettings, Spec, Taint } from "./schema.ts";

export type Role = "server" | "agent";

export const DEFAULT_NETWORK = {
  ...rangesOf({}),
  domain: "cluster.local",
  cni: "ptp",
  tunnel: "auto",
} as const;

const MIB = 2 ** 20;
/** An idle node's use as measured in the lab, with a little room. The inotify instances are those of cgroup v2. */
export const NEEDS = {
  server: { memoryBytes: 600 * MIB, inotifyInstances: 40 },
  agent: { memoryBytes: 200 * MIB, inotifyInstances: 22 },
} as const;

/** A spec as it is stored: with the permanent defaults filled in, and without the `false` that removes a key. */
export type FullSpec = Omit<Spec, "localRegistry" | "certificates"> & {
  readonly localRegistry?: number;
  readonly certificates?: Partial<Record<"ca" | "etcdCa" | "frontProxyCa", CaFiles>> & { renewBefore?: string };
  readonly driver: DriverSettings & { readonly name: string };
  /** An IPv4 cluster has no `ipFamily`. */
  readonly network: Required<Omit<Network, "ipFamily">> & Pick<Network, "ipFamily">;
  readonly servers: NonNullable<Spec["servers"]>;
  readonly agents: NonNullable<Spec["agents"]>;
};

export interface NodeSpec {
  readonly name: string;
  readonly role: Role;
  readonly address?: string;
  readonly ipv6Address?: string;
  readonly machine?: DriverSettings;
  readonly labels?: Readonly<Record<string, string>>;
  readonly taints?: readonly Taint[];
}

export const countOf = (nodes: Spec["servers"]): number => (Array.isArray(nodes) ? nodes.length : (nodes ?? 0));

export const defaultNodeName = (cluster: string, role: Role, index: number): string =>
  `${cluster}-${role}-${index + 1}`;

/** Servers first, each with its name, whether the spec counts them or lists them. */
export function nodesOf(spec: Spec): NodeSpec[] {
  const expand = (role: Role, nodes: Spec["servers"]): NodeSpec[] =>
    Array.from({ length: countOf(nodes) }, (_, index) => {
      const node = Array.isArray(nodes) ? nodes[index] : undefined;
      return { ...node, role, name: node?.name ?? defaultNodeName(spec.name, role, index) };
    });
  return [...expand("server", spec.servers ?? 1), ...expand("agent", spec.agents)];
}
