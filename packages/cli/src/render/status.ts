import {
  type ClusterStatus,
  type ClusterSummary,
  formatBytes,
  type NodeStatus,
  type Operation,
  pastEndOfLife,
} from "@quorate/sdk/internal";
import { nounOf } from "./lines.ts";
import { fittedTable } from "./table.ts";
import { inLargestUnit, joined, paragraphs, plural } from "./terminal.ts";

export const ago = (time: string): string =>
  `${inLargestUnit(Math.max(0, Date.now() - Date.parse(time))).join(" ")} ago`;

const yesOrNo = (value: unknown): string => (value ? "yes" : "no");

export function describeList(clusters: readonly ClusterSummary[]): string {
  const rows = clusters.map(
    ({ name, phase, observedAt, operation, servers, agents, kubernetesVersion, driver, endpoint }) => {
      const seen = operation.state === "running" ? "now" : ago(observedAt ?? operation.endedAt ?? operation.startedAt);
      return [name, phase, seen, String(servers), String(agents), kubernetesVersion ?? "-", driver, endpoint ?? "-"];
    },
  );
  return fittedTable([["NAME", "PHASE", "SEEN", "SERVERS", "AGENTS", "VERSION", "DRIVER", "ENDPOINT"], ...rows]);
}

function operationNote({ cluster, kind, state, error }: Operation): string | undefined {
  if (state === "running") return `The ${nounOf(kind)} is running. Follow it with \`quorate wait ${cluster}\`.`;
  if (state === "failed" || state === "cancelled") return `The last operation, ${kind}, ended: ${error?.message}`;
}

export function etcdLine({ quorum, leader, alarms, database }: ClusterStatus): string | undefined {
  if (quorum === null && !database) return undefined;
  const parts = [
    leader ? `led by ${leader}` : quorum ? "its leader does not answer the daemon" : "no leader",
    database && `database ${formatBytes(database.bytes)} of ${formatBytes(database.quotaBytes)}`,
    alarms.length > 0 ? `alarm ${alarms.join(", ")}` : database && "no alarms",
  ];
  return `etcd: ${joined(", ", ...parts)}`;
}

function certificatesLine({ certificates: [first] }: ClusterStatus): string | undefined {
  if (!first) return undefined;
  const days = Math.floor((Date.parse(first.expiresAt) - Date.now()) / 86_400_000);
  const day = first.expiresAt.slice(0, 10);
  return days < 0
    ? `Certificates: ${first.name} expired on ${day}`
    : `Certificates: the first to expire is ${first.name}, on ${day}, in ${plural(days, "day")}`;
}

type Addons = ClusterStatus["addons"];

const healthOf = ({ enabled, ready }: Addons[number]): string =>
  ready === null ? (enabled ? "unknown" : "off") : ready ? "ready" : "not ready";

export const describeAddons = (addons: Addons): string =>
  paragraphs(
    fittedTable([["ADD-ON", "STATE"], ...addons.map((addon) => [addon.name, healthOf(addon)])]),
    joined("\n", ...addons.map(({ name, problem }) => problem && `Problem: ${name}: ${problem}`)),
  );

export function addonsLine({ addons }: ClusterStatus): string | undefined {
  const on = addons.filter(({ enabled }) => enabled).map((addon) => `${addon.name} (${healthOf(addon)})`);
  return on.length > 0 ? `Add-ons: ${on.join(", ")}` : undefined;
}

const COPIES: Readonly<Record<string, string>> = { copied: "copied to", copying: "being copied to" };

export function backupLine({ backups }: ClusterStatus): string {
  if (!backups?.lastSnapshotAt) return "Backup: no snapshot yet";
  const copies = backups.destinations.map(({ location, state }) => `${COPIES[state] ?? "NOT copied to"} ${location}`);
  return `Backup: last snapshot ${ago(backups.lastSnapshotAt)}, ${copies.join(", ") || "on the daemon's machine only"}`;
}

export function endOfLifeWarning(version: string | null | undefined, cluster?: string): string | undefined {
  const past = pastEndOfLife(version, cluster);
  return past && `Warning: ${past.message}. ${past.hint}`;
}

export const headlineOf = ({ phase, faultTolerance }: ClusterStatus): string =>
  `${phase}, fault tolerance ${faultTolerance ?? "unknown"}`;

export const NODE_HEADING = ["NODE", "ROLE", "ADDRESS", "READY", "ETCD", "MACHINE"];

export const nodeRow = ({ name, role, address, ready, etcd, machine }: NodeStatus): string[] => [
  name,
  role,
  address ?? "-",
  yesOrNo(ready),
  etcd ?? "-",
  machine,
];

export function describeStatus(status: ClusterStatus): string {
  const { kubernetesVersion: version, driver, endpoint } = status;
  const where = joined(" ", version && `Kubernetes ${version}`, `on ${driver}`, endpoint && `at ${endpoint}`);
  const external = status.externalEtcd?.map((member) => [
    member.endpoint,
    yesOrNo(member.healthy),
    yesOrNo(member.leader),
  ]);
  const problems = status.problems.map((problem) => `Problem: ${problem}`);
  const notes = status.notes.map((note) => `Note: ${note}`);
  return paragraphs(
    `${status.name}: ${headlineOf(status)}\n${where}`,
    fittedTable([NODE_HEADING, ...status.nodes.map(nodeRow)]),
    external && fittedTable([["EXTERNAL ETCD", "HEALTHY", "LEADER"], ...external]),
    joined(
      "\n",
      etcdLine(status),
      certificatesLine(status),
      addonsLine(status),
      backupLine(status),
      endOfLifeWarning(version, status.name),
    ),
    joined("\n", ...problems, ...notes, status.paused?.hint, operationNote(status.operation), status.advice),
  );
}
