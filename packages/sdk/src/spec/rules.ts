import { type Family, familyOf, overlaps, prefixOf } from "../cidr.ts";
import { millisecondsIn } from "../time.ts";
import { unencryptedBackups } from "./backups.ts";
import { leafValidityOf, renewalMarginOf } from "./certificates.ts";
import { KUBELET_KEYS_SINCE } from "./kubelet.ts";
import { familiesOf, type Network, NODE_PREFIX, rangesIn, rangesOf } from "./network.ts";
import { countOf, nodesOf } from "./nodes.ts";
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

const NEEDED = { ipv4: "one IPv4 range", dual: "a range of each family", ipv6: "one IPv6 range" } as const;

const familiesIn = (list: string): Family[] => rangesIn(list).map(familyOf);

function* wrongFamilies(given: Network, ipFamily: keyof typeof NEEDED): Generator<Issue> {
  for (const key of ["podCIDR", "serviceCIDR"] as const) {
    const found = given[key] && familiesIn(given[key]).sort();
    if (!found || found.join() === familiesOf({ network: { ipFamily } }).join()) continue;
    const example = rangesOf({ network: { ipFamily } })[key];
    yield {
      path: ["network", key],
      message: `must be ${NEEDED[ipFamily]}, since \`network.ipFamily\` is ${ipFamily}`,
      hint: `Write it as "${example}", or set \`ipFamily: ${found.length > 1 ? "dual" : found[0]}\`.`,
    };
  }
}

/** `whole` is false for an existing cluster, whose omitted keys may not have the defaults. */
export function* ranges(spec: Pick<Spec, "network" | "servers" | "agents">, whole: boolean): Generator<Issue> {
  const given = spec.network ?? {};
  const nodes = countOf(spec.servers ?? 1) + countOf(spec.agents);
  const ipFamily = given.ipFamily ?? (whole ? "ipv4" : undefined);
  const wrong = ipFamily ? [...wrongFamilies(given, ipFamily)] : [];
  if (wrong.length > 0) return yield* wrong;
  const { podCIDR, serviceCIDR } = whole ? rangesOf(spec) : given;
  if (!podCIDR) return;
  if (serviceCIDR && familiesIn(serviceCIDR).join() !== familiesIn(podCIDR).join())
    yield {
      path: ["network", "serviceCIDR"],
      message: "must have the families of `network.podCIDR`, in the same order",
      hint: "Put the primary family first in both.",
    };
  for (const pods of rangesIn(podCIDR)) {
    const services = serviceCIDR && rangesIn(serviceCIDR).find((range) => overlaps(pods, range));
    if (services)
      yield {
        path: ["network", given.serviceCIDR ? "serviceCIDR" : "podCIDR"],
        message: `the Service range ${services} overlaps the pod range ${pods}`,
        hint: "Choose ranges that share no address.",
      };
    const block = NODE_PREFIX[familyOf(pods)];
    const room = 2 ** (block - prefixOf(pods));
    if (room < nodes)
      yield {
        path: ["network", "podCIDR"],
        message: `${pods} has room for ${room} of the ${nodes} nodes, since each gets a /${block}`,
        hint: `Use a /${block - Math.ceil(Math.log2(nodes))} or larger.`,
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
  ...ranges(spec, true),
  ...nodeNames(spec),
  ...conflictingKeys(spec),
  ...endlessRenewal(spec),
  ...tooNewKeys(spec, spec.kubernetes?.version),
];

/** The same for a spec that updates a cluster: only the rules that its omitted keys cannot affect. */
export const brokenByPartialSpec = (spec: Spec): Issue[] => [
  ...ranges(spec, false),
  ...nodeNames({ ...spec, servers: spec.servers ?? 0 }),
  ...conflictingKeys(spec),
  ...tooNewKeys(spec, spec.kubernetes?.version),
];
