// What each key of the spec means to a live cluster. Plans, refusals, masks, and the rules in the docs and the
// JSON Schema come from here.
import type { z } from "zod";
import type { FullSpec, NodeSpec } from "./nodes.ts";
import { dotted, knownKeys } from "./unknown-key.ts";

/** The mappings that are merged with the stored spec key by key. Any other value replaces the stored one whole. */
export const GROUPS = [
  "kubernetes",
  "api",
  "network",
  "etcd",
  "proxy",
  "certificates",
  "security",
  "snapshots",
  "addons",
  "kubeadm",
] as const;

type Group = (typeof GROUPS)[number];

export type SpecPath =
  | Exclude<keyof FullSpec, Group | "name" | "apiVersion">
  | { [G in Group]: `${G}.${keyof NonNullable<FullSpec[G]> & string}` }[Group]
  | `nodes[].${Exclude<keyof NodeSpec, "name" | "role">}`;

export interface FieldRule {
  readonly onChange: "apply" | "resize" | "rollout" | "upgrade" | "move" | "rotation" | "refuse";
  /** What a file that omits the key does. */
  readonly omitted: "keep";
  /** Removing it, or any part of it, removes something from the cluster, and so needs confirmation. */
  readonly removable?: true;
  /** The keys within it that cannot change. */
  readonly fixed?: readonly string[];
  /** It says how to log in to the user's own hosts, which may change. */
  readonly login?: true;
  /** It may hold passwords and tokens, which are masked. */
  readonly secret?: true;
}

const rule = (onChange: FieldRule["onChange"], more: Partial<FieldRule> = {}): FieldRule => ({
  onChange,
  omitted: "keep",
  ...more,
});

export const FIELDS: Readonly<Record<SpecPath, FieldRule>> = {
  driver: rule("refuse", { login: true, secret: true }),
  "kubernetes.version": rule("upgrade"),
  "kubernetes.bundle": rule("apply"),
  "api.endpoint": rule("move"),
  "api.vip": rule("move"),
  "api.sans": rule("rollout", { removable: true }),
  "api.port": rule("refuse"),
  "network.ipFamily": rule("refuse"),
  "network.podCIDR": rule("refuse"),
  "network.serviceCIDR": rule("refuse"),
  "network.domain": rule("refuse"),
  "network.tunnel": rule("refuse"),
  "network.cni": rule("refuse"),
  servers: rule("resize"),
  agents: rule("resize"),
  "nodes[].address": rule("refuse"),
  "nodes[].ipv6Address": rule("refuse"),
  "nodes[].machine": rule("refuse", { login: true, secret: true }),
  "nodes[].labels": rule("apply", { removable: true }),
  "nodes[].taints": rule("apply", { removable: true }),
  ports: rule("apply", { removable: true }),
  localRegistry: rule("apply", { removable: true }),
  registries: rule("apply", { removable: true }),
  "etcd.external": rule("apply", { fixed: ["endpoints"] }),
  "proxy.http": rule("refuse"),
  "proxy.https": rule("refuse"),
  "proxy.noProxy": rule("refuse"),
  patience: rule("apply"),
  maxUnavailable: rule("apply"),
  "certificates.ca": rule("rotation", { removable: true }),
  "certificates.etcdCa": rule("rotation", { removable: true }),
  "certificates.frontProxyCa": rule("rotation", { removable: true }),
  "certificates.renewBefore": rule("apply"),
  "security.encryptSecrets": rule("rollout"),
  "security.audit": rule("rollout"),
  "security.verifyKubelets": rule("rollout"),
  "security.harden": rule("rollout"),
  "security.oidc": rule("rollout"),
  allowEven: rule("apply"),
  protect: rule("apply"),
  autoRepair: rule("apply"),
  "snapshots.every": rule("apply"),
  "snapshots.keep": rule("apply"),
  "snapshots.recipients": rule("apply", { removable: true }),
  "snapshots.s3": rule("apply", { removable: true }),
  "snapshots.folder": rule("apply", { removable: true }),
  "addons.networkPolicy": rule("apply"),
  "addons.storage": rule("apply"),
  "addons.loadBalancer": rule("apply"),
  "addons.ingress": rule("apply"),
  "addons.metrics": rule("apply"),
  "addons.controlPlaneMetrics": rule("apply"),
  manifests: rule("apply", { secret: true }),
  charts: rule("apply", { secret: true }),
  files: rule("apply", { secret: true }),
  "kubeadm.clusterConfiguration": rule("rollout", {
    removable: true,
    fixed: ["etcd.local.dataDir", "dns.disabled", "proxy.disabled"],
    secret: true,
  }),
  "kubeadm.kubeletConfiguration": rule("rollout", { removable: true, secret: true }),
  "kubeadm.kubeProxyConfiguration": rule("refuse"),
};

/** Gives each key of the schema its rule, for a tool that has to tell an update from what cannot change. */
export function addFieldRules(schema: z.core.JSONSchema.BaseSchema): void {
  for (const known of knownKeys(schema)) {
    const path = dotted(known.parent, known.key).replace(/^(server|agent)s\[/, "nodes[");
    if (path in FIELDS) Object.assign(known.schema, { "x-quorate": FIELDS[path as SpecPath] });
  }
}
