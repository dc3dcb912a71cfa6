// Preflight checks: why a host cannot become a node. No I/O.
import {
  API_PORT,
  firstFew,
  formatDuration,
  gibibytes,
  meetsVersion,
  NEEDS,
  type Problem,
  problem,
} from "@quorate/sdk/internal";
import {
  COMPONENT_PORTS,
  ETCD_CLIENT_PORT,
  ETCD_PEER_PORT,
  hasOwnBalancer,
  LOCAL_BALANCER_PORT,
  MONITOR_PORT,
} from "../cluster/addresses.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import type { ClusterNode } from "../cluster/record-access.ts";
import type { Bundle } from "./bundles.ts";
import { architectureOf, type HostFacts } from "./host-facts.ts";
import { networkProblems } from "./network-checks.ts";

/** The bundle is on disk three times: as uploaded, as imported into containerd, and as unpacked. */
const LEAST_DISK_BYTES = 4 * 2 ** 30;
const MOST_CLOCK_OFFSET_S = 30;
const CONTROLLERS = ["cpu", "cpuset", "memory", "pids"];

/** The ports on which other nodes connect to this one. */
export function publicPorts({ spec }: ClusterRecord, { role }: ClusterNode): number[] {
  const etcd = spec.etcd?.external ? [] : [ETCD_CLIENT_PORT, ETCD_PEER_PORT];
  return [COMPONENT_PORTS.kubelet, ...(role === "server" ? [API_PORT, ...etcd] : [])];
}

export function* softwareProblems({ node: { name }, facts }: HostFacts): Generator<Problem> {
  if (facts("systemd").length === 0)
    yield problem("no-systemd", `${name} does not run systemd`, "Use a distribution that does.");
  if (facts("lacks").length > 0) {
    yield problem(
      "missing-tools",
      `${name} lacks ${facts("lacks").join(", ")}`,
      "Install them. They come with coreutils, grep, tar, util-linux, iproute2, iptables and systemd.",
    );
  }
}

function* system(host: HostFacts): Generator<Problem> {
  const { facts, aheadSeconds } = host;
  const { name, role } = host.node;
  const [memory, disk] = [Number(facts("memory")[0]), Number(facts("disk")[0])];
  const controllers = facts("controllers")[0]?.split(/[ ,]/) ?? [];
  const absent = CONTROLLERS.filter((controller) => !controllers.includes(controller));
  yield* softwareProblems(host);
  if (!architectureOf(facts("machine")[0]))
    yield problem("architecture", `${name} is ${facts("machine")[0]}`, "Use amd64 or arm64 hosts.");
  if (memory < NEEDS[role].memoryBytes)
    yield problem(
      "low-memory",
      `${name} has ${gibibytes(memory)} of memory, and needs ${gibibytes(NEEDS[role].memoryBytes)}`,
      "Add memory, or use another host.",
    );
  if (disk < LEAST_DISK_BYTES)
    yield problem(
      "low-disk",
      `${name} has ${gibibytes(disk)} free in /var/lib, and needs ${gibibytes(LEAST_DISK_BYTES)}`,
      "Free some space in /var/lib.",
    );
  if (absent.length > 0)
    yield problem(
      "cgroups",
      `${name} lacks the cgroup controllers ${absent.join(", ")}`,
      "Enable them on the kernel's command line, as with cgroup_enable=memory.",
    );
  if (Math.abs(aheadSeconds) > MOST_CLOCK_OFFSET_S) {
    const message = `${name}'s clock is ${formatDuration(Math.abs(aheadSeconds) * 1000)} ${aheadSeconds > 0 ? "ahead of" : "behind"} the daemon's`;
    yield problem(
      "clock-offset",
      message,
      "Correct the clock that is wrong, for example with `timedatectl set-ntp true`.",
    );
  }
}

function* conflicts({ node, facts, rejoins }: HostFacts, record: ClusterRecord): Generator<Problem> {
  // The driver already reports a host that another cluster has claimed, which explains its files and ports.
  if (facts("claimed").length > 0) return;
  const present = rejoins ? [] : [...new Set(facts("present"))];
  if (present.length > 0) {
    const hint =
      facts("ledger").length > 0
        ? "An earlier Quorate cluster installed them. To wipe them, run /etc/quorate/uninstall on the host."
        : "Quorate neither uses nor replaces them. Remove or move them yourself, or use another host.";
    yield problem(
      "host-in-use",
      `${node.name} has files of another Kubernetes, container runtime or pod network: ${firstFew(present, 6)}`,
      hint,
    );
    if (facts("runs").length > 0) return;
  }
  const local = [
    10_248,
    10_249,
    COMPONENT_PORTS["kube-proxy"],
    ...(node.role === "server" ? [COMPONENT_PORTS["kube-controller-manager"], COMPONENT_PORTS["kube-scheduler"]] : []),
    ...(hasOwnBalancer(record, node) ? [LOCAL_BALANCER_PORT, MONITOR_PORT] : []),
  ];
  const used = [...publicPorts(record, node), ...local].filter((port) => facts("port").includes(String(port)));
  if (used.length > 0)
    yield problem(
      "port-taken",
      `${node.name} has something listening on ${used.join(", ")}`,
      "Stop it. `ss -ltnp` on the host names it.",
    );
}

function* duplicates(hosts: readonly HostFacts[]): Generator<Problem> {
  for (const [index, host] of hosts.entries()) {
    const [id] = host.facts("id");
    const twin = hosts
      .slice(0, index)
      .find((other) => other.address === host.address || (id && other.facts("id")[0] === id));
    if (!twin || !(host.isNew || twin.isNew)) continue;
    const pair = `${twin.node.name} and ${host.node.name}`;
    yield twin.address === host.address
      ? problem(
          "duplicate-host",
          `${pair} have one address, ${host.address}, and may be one host`,
          "List each host once, or give each its own `address`.",
        )
      : problem(
          "duplicate-host",
          `${pair} have one machine id, ${id}`,
          "If one is a clone, run on it: rm /etc/machine-id && systemd-machine-id-setup",
        );
  }
}

export const hostProblems = (hosts: readonly HostFacts[], record: ClusterRecord): Problem[] => [
  ...hosts
    .filter(({ isNew }) => isNew)
    .flatMap((host) => [...system(host), ...conflicts(host, record), ...networkProblems(host, record)]),
  ...duplicates(hosts),
];

export function* architectureProblems({ manifest }: Bundle, { node, facts }: HostFacts): Generator<Problem> {
  const arch = architectureOf(facts("machine")[0]);
  if (manifest.arch !== arch)
    yield problem(
      "architecture",
      `${node.name} is ${arch}, and the bundle is for ${manifest.arch}`,
      `Make one with \`quorate bundle create --arch ${arch}\`.`,
    );
}

export function* bundleProblems({ path, manifest }: Bundle, { spec }: ClusterRecord): Generator<Problem> {
  const version = spec.kubernetes?.version;
  if (version && !meetsVersion(manifest.kubernetes, version))
    yield problem(
      "version-mismatch",
      `${path} holds Kubernetes ${manifest.kubernetes}, not ${version}`,
      "Set `kubernetes.bundle` to a bundle of that version.",
    );
  if (spec.api?.vip && !manifest.files.some((file) => file.path.includes("keepalived")))
    yield problem("bad-bundle", `${path} has no keepalived image, which api.vip needs`, "Add one to the bundle.");
}
