import { overlaps, prefixOf } from "../cidr.ts";
import { millisecondsIn } from "../time.ts";
import { unencryptedBackups } from "./backups.ts";
import { leafValidityOf, renewalMarginOf } from "./certificates.ts";
import { KUBELET_KEYS_SINCE } from "./kubelet.ts";
import { NODE_PREFIX } from "./network.ts";
import { countOf, DEFAULT_NETWORK, nodesOf } from "./nodes.ts";
import type { Spec } from "./schema.ts";
import { rivalFlagOf } from "./security.ts";
import { LONGEST_NODE_NAME } from "./values.ts";
import { minorOf } from "./versions.ts";

export interface Issue {
  readonly path: readonly PropertyKey[];
  readonly message: string;
  readonly hint?: string;
  /** The key is at fault, rather than its value. */
  readonly atKey?: boolean;
}

function* evenServers(spec: Spec): Generator<Issue> {
  const count = countOf(spec.servers ?? 1);
  if (count % 2 === 1 || spec.allowEven || spec.etcd?.external) return;
  yield {
    path: ["servers"],
    message: `${count} servers survive no more failures than ${count - 1}`,
    hint: `Use ${count - 1} or ${count + 1}, or insist with --allow-even or \`allowEven: true\`.`,
  };
}

/** `known` fills in omitted ranges. It is empty for an existing cluster, which may not have the defaults. */
function* ranges(spec: Spec, known: Spec["network"]): Generator<Issue> {
  const { podCIDR, serviceCIDR } = { ...known, ...spec.network };
  if (podCIDR && serviceCIDR && overlaps(podCIDR, serviceCIDR)) {
    yield {
      path: ["network", spec.network?.serviceCIDR ? "serviceCIDR" : "podCIDR"],
      message: `the Service range ${serviceCIDR} overlaps the pod range ${podCIDR}`,
      hint: "Choose ranges that share no address.",
    };
  }
  const nodes = countOf(spec.servers ?? 1) + countOf(spec.agents);
  const room = podCIDR ? 2 ** (NODE_PREFIX - prefixOf(podCIDR)) : nodes;
  if (room < nodes) {
    yield {
      path: ["network", "podCIDR"],
      message: `${podCIDR} has room for ${room} of the ${nodes} nodes, since each gets a /${NODE_PREFIX}`,
      hint: `Use a /${NODE_PREFIX - Math.ceil(Math.log2(nodes))} or larger.`,
    };
  }
}

function* nodeNames(spec: Spec): Generator<Issue> {
  const seen = new Set<string>();
  const servers = countOf(spec.servers ?? 1);
  for (const [index, { name, role, taints = [] }] of nodesOf(spec).entries()) {
    const path = role === "server" ? ["servers", index] : ["agents", index - servers];
    if (seen.has(name))
      yield { path: [...path, "name"], message: `two nodes are named "${name}"`, hint: "Rename one." };
    seen.add(name);
    if (new Set(taints.map(({ key, effect }) => `${key}:${effect}`)).size < taints.length) {
      yield { path: [...path, "taints"], message: "two taints have the same key and effect", hint: "Keep one." };
    }
    if (name.length > LONGEST_NODE_NAME) {
      yield {
        path: ["name"],
        message: `the node "${name}" would have a name of over ${LONGEST_NODE_NAME} characters`,
        hint: "Shorten the cluster's name.",
      };
      return;
    }
  }
}

function* conflictingKeys({ api, etcd, kubeadm, security }: Spec): Generator<Issue> {
  const flag = security?.oidc && rivalFlagOf({ kubeadm }, "oidc");
  if (flag)
    yield {
      path: ["security", "oidc"],
      message: `cannot be given with the API server's flag \`${flag.name}\``,
      hint: "Keep one.",
    };
  if (api?.endpoint && api.vip)
    yield {
      path: ["api", "vip"],
      message: "cannot be given with `api.endpoint`",
      hint: "Keep one. A DNS name for the floating address goes in `api.sans`.",
    };
  if (etcd?.external && kubeadm?.clusterConfiguration?.etcd) {
    yield {
      path: ["kubeadm", "clusterConfiguration", "etcd"],
      message: "has no effect with `etcd.external`",
      hint: "Keep one.",
    };
  }
}

function* endlessRenewal(spec: Spec): Generator<Issue> {
  const validity = leafValidityOf(spec);
  if (2 * (renewalMarginOf(spec) ?? 0) > millisecondsIn(validity))
    yield {
      path: ["certificates", "renewBefore"],
      message: `is over half of the ${validity} for which a certificate is valid`,
      hint: "Shorten it, or the daemon would renew them again and again.",
    };
}

/** Where the spec names no version, the machines decide it, and this is asked again once theirs is known. */
export function* tooNewKeys({ kubeadm }: Spec, version: string | undefined): Generator<Issue> {
  for (const [key, since] of Object.entries(KUBELET_KEYS_SINCE))
    if (version && minorOf(version) < since && key in (kubeadm?.kubeletConfiguration ?? {}))
      yield {
        path: ["kubeadm", "kubeletConfiguration", key],
        atKey: true,
        message: `is unknown to the kubelet of Kubernetes ${version}`,
        hint: `Remove it, or use v1.${since} or later.`,
      };
}

/** The rules that span several keys. */
export const brokenRules = (spec: Spec): Issue[] => [
  ...evenServers(spec),
  ...unencryptedBackups(spec.snapshots),
  ...ranges(spec, DEFAULT_NETWORK),
  ...nodeNames(spec),
  ...conflictingKeys(spec),
  ...endlessRenewal(spec),
  ...tooNewKeys(spec, spec.kubernetes?.version),
];

/** The same for a spec that updates a cluster: only the rules that its omitted keys cannot affect. */
export const brokenByPartialSpec = (spec: Spec): Issue[] => [
  ...ranges(spec, {}),
  ...nodeNames({ ...spec, servers: spec.servers ?? 0 }),
  ...conflictingKeys(spec),
  ...tooNewKeys(spec, spec.kubernetes?.version),
];
