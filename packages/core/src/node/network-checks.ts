// Why a host's network would keep pods, Services or cluster DNS from working. No I/O.
import {
  type Family,
  familyOf,
  isCidr,
  overlaps,
  type Problem,
  prefixOf,
  problem,
  rangesIn,
} from "@quorate/sdk/internal";
import { hasIpv6 } from "../cluster/addresses.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { firewalldProblems } from "./firewalld.ts";
import { type HostFacts, ownResolvConf } from "./host-facts.ts";

const LOOPBACK_ADDRESS = /^(127\.|0\.0\.0\.0$|::1?$)/;

export const subnetOf = (host: HostFacts, address = host.address): string | undefined =>
  host.facts("address").find((cidr) => cidr.startsWith(`${address}/`));

const OWN = {
  ipv4: {
    key: "address",
    name: "IPv4",
    without: "Give it one. etcd and the API's endpoint use IPv4 in every cluster.",
  },
  ipv6: { key: "ipv6Address", name: "IPv6", without: "Give it one that stays, or leave out `network.ipFamily`." },
} as const;

function* ownAddress(host: HostFacts, family: Family): Generator<Problem> {
  const { key, name, without } = OWN[family];
  const address = host[key] ?? "";
  if (subnetOf(host, address)) return;
  const found = host.facts("address").filter((cidr) => familyOf(cidr) === family);
  const where = found.length > 0 ? " on its default interface" : "";
  yield problem(
    "bad-address",
    `${host.node.name} ${address ? `does not have the address ${address}` : `has no ${name} address${where}`}`,
    found.length > 0 ? `Set \`${key}\` to one of: ${found.join(", ")}.` : without,
  );
}

function* addresses(host: HostFacts, { spec }: ClusterRecord): Generator<Problem> {
  const { node, address, facts } = host;
  const subnet = subnetOf(host);
  yield* ownAddress(host, "ipv4");
  if (hasIpv6(spec)) yield* ownAddress(host, "ipv6");
  // The kernel would masquerade with the primary address, which the other nodes do not know.
  if (subnet && spec.network.cni !== "none" && facts("secondary").includes(subnet))
    yield problem(
      "bad-address",
      `${node.name} has ${address} only as a secondary address`,
      "Set `address` to the first one that its interface has on that subnet.",
    );
  for (const key of ["podCIDR", "serviceCIDR"] as const)
    for (const own of rangesIn(spec.network[key])) {
      // A wider route, such as a VPN's 10.0.0.0/8, is no conflict: the cluster's more specific routes win.
      const narrow = facts("route").filter((route) => prefixOf(route) >= prefixOf(own));
      const clash = [...facts("address").filter(isCidr), ...narrow].find((range) => overlaps(range, own));
      if (clash)
        yield problem(
          "cidr-overlap",
          `${node.name}'s network ${clash} overlaps network.${key}, ${own}`,
          `Choose another \`network.${key}\`.`,
        );
    }
  const vip = spec.api?.vip;
  if (vip && subnet && node.role === "server" && !overlaps(subnet, `${vip}/32`)) {
    yield problem(
      "bad-vip",
      `api.vip ${vip} is outside ${node.name}'s subnet, ${subnet}`,
      "A floating address needs all servers on its subnet. Otherwise leave it out.",
    );
  }
}

/** Only a cluster with a pod network of the user's, and no kube-proxy that writes iptables rules, can do without them. */
function needsRules({ spec: { network, kubeadm } }: ClusterRecord): boolean {
  const proxied =
    !kubeadm?.clusterConfiguration?.proxy?.disabled && kubeadm?.kubeProxyConfiguration?.mode !== "nftables";
  return network.cni !== "none" || proxied;
}

export function* iptablesProblems({ node: { name }, facts }: HostFacts, record: ClusterRecord): Generator<Problem> {
  const [fault] = [...facts("iptables"), ...(needsRules(record) ? facts("rejected") : [])];
  if (fault && !facts("lacks").some((tool) => /^(ip6?tables|unshare)/.test(tool)))
    yield problem(
      "host-network",
      `iptables does not work on ${name}: ${fault}`,
      "Install the running kernel's netfilter modules. On RHEL, Rocky and AlmaLinux: `dnf install kernel-modules-extra-$(uname -r)`.",
    );
}

function* forwarding(host: HostFacts, record: ClusterRecord): Generator<Problem> {
  const [[unrouted], subnet] = [host.facts("unrouted"), subnetOf(host)];
  if (unrouted && !host.facts("lacks").includes("ip"))
    yield problem(
      "host-network",
      `${host.node.name} has no route to ${unrouted}, so it could reach no Service`,
      `Give it a default ${OWN[familyOf(unrouted)].name} route. The gateway need not lead anywhere.`,
    );
  yield* iptablesProblems(host, record);
  if (subnet) yield* firewalldProblems(host, subnet, record);
}

/** CoreDNS forwards to the host's nameservers from inside its pod. It exits if there are none, or one is loopback. */
function* resolving({ node: { name, role }, facts }: HostFacts, record: ClusterRecord): Generator<Problem> {
  const { files = [], kubeadm } = record.spec;
  const own = ownResolvConf(record);
  const supplied = files.some(({ path, on = "all" }) => path === own && (on === "all" || on === `${role}s`));
  if (supplied || kubeadm?.clusterConfiguration?.dns?.disabled) return;
  const [[file], servers] = [facts("resolver"), facts("nameserver")];
  const loop = servers.find((server) => LOOPBACK_ADDRESS.test(server));
  if (servers.length > 0 && !loop) return;
  yield problem(
    "host-network",
    loop
      ? `${name} has the nameserver ${loop} in ${file}, with which CoreDNS would ask itself`
      : `${name} has no nameserver in ${file}, without which CoreDNS does not start`,
    "List there only nameservers that are not on the loopback. Or give pods a file of their own: put it on the hosts with `files`, and name it in `kubeadm.kubeletConfiguration.resolvConf`.",
  );
}

export const networkProblems = (host: HostFacts, record: ClusterRecord): Problem[] => [
  ...addresses(host, record),
  ...forwarding(host, record),
  ...resolving(host, record),
];
