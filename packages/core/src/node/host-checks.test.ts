import { expect, test } from "vitest";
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
const LOOPING = { nameserver: ["127.0.0.1"] };
const NODE = { present: ["/etc/kubernetes/kubelet.conf"], port: ["6443", "10250"], runs: ["kubelet"] };

function messagesFor(differences, spec = {}, rejoins = false): string[] {
  const record = newCluster(spec);
  const facts = (name) => ({ ...FIT, ...differences })[name] ?? [];
  const host = { node: nodesIn(record)[0], isNew: true, rejoins, address: "10.0.0.11", aheadSeconds: 0, facts };
  return hostProblems([host], record).map(({ message }) => message);
}

test.each([
  [LOOPING, "the nameserver 127.0.0.1 in /etc/resolv.conf"],
  [{ nameserver: ["10.0.0.1", "::1"] }, "the nameserver ::1"],
  [{ nameserver: [], resolver: ["/run/systemd/resolve/resolv.conf"] }, "no nameserver in /run/systemd/resolve/"],
  [{ unrouted: ["10.96.0.1"] }, "no route to 10.96.0.1"],
  [{ closed: ["-A FORWARD -j REJECT"] }, "it has the rule `-A FORWARD -j REJECT`"],
  [{ iptables: ["Protocol not supported"] }, "iptables does not work"],
  [{ secondary: ["10.0.0.11/24"] }, "only as a secondary address"],
])("names what would make a create fail on a host with %j", (facts, message) => {
  expect(messagesFor(facts)).toEqual([expect.stringContaining(message)]);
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
