import { describe, expect, test } from "vitest";
import { newCluster } from "../cluster/cluster.fixture.ts";
import { nodesIn } from "../cluster/record-access.ts";
import { hostProblems } from "./host-checks.ts";

const FIT = {
  systemd: ["yes"],
  machine: ["x86_64"],
  memory: [String(2 ** 33)],
  disk: [String(2 ** 35)],
  controllers: ["cpu cpuset memory pids"],
  address: ["10.0.0.11/24"],
  resolver: ["/etc/resolv.conf"],
  nameserver: ["10.0.0.1"],
};
const DUAL = { address: ["10.0.0.11/24", "fd00::11/64"], reported: ["fd00::11"] };
const LOOPING = { nameserver: ["127.0.0.1"] };
const NODE = { present: ["/etc/kubernetes/kubelet.conf"], port: ["6443", "10250"], runs: ["kubelet"] };

function problemsFor(differences, spec = {}, rejoins = false) {
  const record = newCluster(spec);
  const facts = (name) => ({ ...FIT, ...differences })[name] ?? [];
  const host = { node: nodesIn(record)[0], isNew: true, rejoins, address: "10.0.0.11", aheadSeconds: 0, facts };
  const [ipv6Address] = facts("reported");
  return hostProblems([{ ...host, ipv6Address }], record);
}

const messagesFor = (...args) => problemsFor(...args).map(({ message }) => message);

test.each([
  [LOOPING, "the nameserver 127.0.0.1 in /etc/resolv.conf"],
  [{ nameserver: ["10.0.0.1", "::1"] }, "the nameserver ::1"],
  [{ nameserver: [], resolver: ["/run/systemd/resolve/resolv.conf"] }, "no nameserver in /run/systemd/resolve/"],
  [{ unrouted: ["10.96.0.1"] }, "no route to 10.96.0.1"],
  [{ rejected: ["Extension comment revision 0 not supported"] }, "Extension comment revision 0 not supported"],
  [{ iptables: ["Protocol not supported"] }, "iptables does not work"],
  [{ secondary: ["10.0.0.11/24"] }, "only as a secondary address"],
])("names what would make a create fail on a host with %j", (facts, message) => {
  expect(messagesFor(facts)).toEqual([expect.stringContaining(message)]);
});

test.each([
  [{}, /has no IPv6 address Give it one/],
  [{ ...DUAL, reported: [] }, /has no IPv6 address on its default interface Set `ipv6Address` to one of: fd00::11\/64/],
  [
    { ...DUAL, route: ["fd00:10:244:7::/64", "fc00::/7"] },
    /fd00:10:244:7::\/64 overlaps network.podCIDR, fd00:10:244::\/56/,
  ],
  [{ ...DUAL, unrouted: ["fd00:10:96::1"] }, /no route to fd00:10:96::1.*a default IPv6 route/],
])("names what a dual-stack cluster lacks on a host with %j", (facts, fault) => {
  const problems = problemsFor(facts, { network: { ipFamily: "dual" } });
  expect(problems.map(({ message, hint }) => `${message} ${hint}`)).toEqual([expect.stringMatching(fault)]);
});

test("takes a loopback nameserver where pods get a file of their own, or there is no CoreDNS", () => {
  const kubeadm = { kubeletConfiguration: { resolvConf: "/etc/pods.conf" } };
  const file = { source: "/pods.conf", path: "/etc/pods.conf" };
  expect(messagesFor(LOOPING, { kubeadm, files: [file] })).toEqual([]);
  expect(messagesFor(LOOPING, { kubeadm, files: [{ ...file, on: "agents" }] })).toHaveLength(1);
  expect(messagesFor(LOOPING, { kubeadm: { clusterConfiguration: { dns: { disabled: true } } } })).toEqual([]);
});

test("blames another cluster's node once, and leaves that to the driver where it is claimed", () => {
  expect(messagesFor(NODE)).toEqual([expect.stringContaining("has files of another Kubernetes")]);
  expect(messagesFor({ ...NODE, claimed: ["yes"] })).toEqual([]);
});

test("takes the programs of a hand-built host that was reset in order to join again", () => {
  expect(messagesFor({ present: ["/usr/bin/kubelet"] }, {}, true)).toEqual([]);
});

test("names the package for a kernel that takes no rule, unless the cluster needs none", () => {
  const lacking = { rejected: ["RULE_APPEND failed (No such file or directory)"] };
  const network = { cni: "none" };
  expect(problemsFor(lacking, { network })[0].hint).toContain("dnf install kernel-modules-extra-$(uname -r)");
  expect(problemsFor(lacking, { network, kubeadm: { kubeProxyConfiguration: { mode: "nftables" } } })).toEqual([]);
});

describe("with firewalld", () => {
  const entry = (title, target, ...lines) => [title, `target: ${target}`, ...lines, "rich rules:", ""];
  const PUBLIC = entry("public (default, active)", "default", "interfaces: eth0", "sources:", "services: ssh");
  const trusted = (line) => entry("trusted (active)", "ACCEPT", line);
  const PODS = trusted("sources: fd00::/64 ipset:friends 10.244.0.0/16");
  const policy = (title) => entry(title, "ACCEPT", "ingress-zones: ANY", "egress-zones: trusted");
  const ZONE = ["--new-zone=pods", "--zone=pods --set-target=ACCEPT", "--zone=pods --change-source=10.244.0.0/16"];
  const policyTo = (zone) => [
    "--new-policy=to-pods",
    ...["--add-ingress-zone=ANY", `--add-egress-zone=${zone}`, "--set-target=ACCEPT"].map(
      (it) => `--policy=to-pods ${it}`,
    ),
  ];
  const api = { vip: "10.0.0.100" };

  test.each([
    ["as it is installed", entry("trusted", "ACCEPT", "sources:"), {}, [...ZONE, ...policyTo("pods")]],
    [
      "where a part of the pods' range is trusted",
      trusted("sources: 10.244.0.0/24"),
      {},
      [...ZONE, ...policyTo("pods")],
    ],
    ["where pods are trusted, and nodes cannot dial them", PODS, {}, policyTo("trusted")],
    ["where the policy is not in use", [...PODS, ...policy("to-pods")], {}, policyTo("trusted")],
    ["where the policy is", [...PODS, ...policy("to-pods (active)")], {}, []],
    ["where pods are trusted and tunnelled", PODS, { network: { tunnel: "always" } }, []],
    ["where pods and nodes are trusted", trusted("sources: 10.244.0.0/16 10.0.0.12"), { api }, []],
    [
      "where only the pods' IPv4 range is trusted",
      PODS,
      { network: { ipFamily: "dual", tunnel: "always" } },
      ["--zone=trusted --change-source=fd00:10:244::/56"],
    ],
    ["where the nodes' link is trusted", trusted("interfaces: eth1"), {}, ZONE],
    ["for a floating address", [], { api, network: { cni: "none" } }, ["--add-protocol=vrrp"]],
    ["where VRRP passes", entry("work (active)", "default", "protocols: vrrp"), { api, network: { cni: "none" } }, []],
  ])("gives just the commands that are missing %s", (_title, more, spec, options) => {
    const problems = problemsFor({ ...DUAL, firewalld: [...PUBLIC, ...more], link: ["10.0.0.11/24 eth1"] }, spec);
    expect(problems.flatMap(({ hint }) => [...hint.matchAll(/--permanent (.*?) &&/g)].map(([, it]) => it))).toEqual(
      options,
    );
  });
});
