import { type ClusterStatus, type ClusterSummary, formatBytes, type Operation } from "@quorate/sdk/internal";
import { nounOf } from "./lines.ts";
import { fittedTable } from "./table.ts";
import { plural, printable } from "./terminal.ts";

function ago(time: string): string {
  const seconds = Math.max(0, (Date.now() - Date.parse(time)) / 1000);
  const [size, unit] = (
    [
      [86_400, "d"],
      [3600, "h"],
      [60, "min"],
    ] as const
  ).find(([length]) => seconds >= length) ?? [1, "s"];
  return `${Math.floor(seconds / size)} ${unit} ago`;
}

export function describeList(clusters: readonly ClusterSummary[]): string {
  const rows = clusters.map(
    ({ name, phase, observedAt, operation, servers, agents, kubernetesVersion, driver, endpoint }) => {
      const seen = operation.state === "running" ? "now" : ago(observedAt ?? operation.endedAt ?? operation.startedAt);
      return [name, phase, seen, String(servers), String(agents), kubernetesVersion ?? "-", driver, endpoint ?? "-"];
    },
  );
  return fittedTable([["NAME", "PHASE", "SEEN", "SERVERS", "AGENTS", "VERSION", "DRIVER", "ENDPOINT"], ...rows]);
}

function operationNote({ cluster, kind, state, error }: Operation): string[] {
  if (state === "running") return [`The ${nounOf(kind)} is running. Follow it with \`quorate wait ${cluster}\`.`];
  return state === "failed" || state === "cancelled" ? [`The last operation, ${kind}, ended: ${error?.message}`] : [];
}

function etcdLine({ quorum, leader, alarms, database }: ClusterStatus): string | undefined {
  if (quorum === null && !database) return undefined;
  const parts = [
    leader ? `led by ${leader}` : quorum ? "its leader does not answer the daemon" : "no leader",
    database && `database ${formatBytes(database.bytes)} of ${formatBytes(database.quotaBytes)}`,
    alarms.length > 0 ? `alarm ${alarms.join(", ")}` : database && "no alarms",
  ];
  return `etcd: ${parts.filter(Boolean).join(", ")}`;
}

function certificatesLine({ certificates: [first] }: ClusterStatus): string | undefined {
  if (!first) return undefined;
  const days = Math.floor((Date.parse(first.expiresAt) - Date.now()) / 86_400_000);
  const day = first.expiresAt.slice(0, 10);
  return days < 0
    ? `Certificates: ${first.name} expired on ${day}`
    : `Certificates: the first to expire is ${first.name}, on ${day}, in ${plural(days, "day")}`;
}

export function describeStatus(status: ClusterStatus): string {
  const rows = status.nodes.map(({ name, role, address, ready, etcd, machine }) => [
    name,
    role,
    address ?? "-",
    ready ? "yes" : "no",
    etcd ?? "-",
    machine,
  ]);
  const paragraphs = [
    `${status.name}: ${status.phase}, fault tolerance ${status.faultTolerance ?? "unknown"}\n${[
      status.kubernetesVersion && `Kubernetes ${status.kubernetesVersion}`,
      `on ${status.driver}`,
      status.endpoint && `at ${status.endpoint}`,
    ]
      .filter(Boolean)
      .join(" ")}`,
    fittedTable([["NODE", "ROLE", "ADDRESS", "READY", "ETCD", "MACHINE"], ...rows]),
    status.externalEtcd &&
      fittedTable([
        ["EXTERNAL ETCD", "HEALTHY", "LEADER"],
        ...status.externalEtcd.map(({ endpoint, healthy, leader }) => [
          endpoint,
          healthy ? "yes" : "no",
          leader ? "yes" : "no",
        ]),
      ]),
    [etcdLine(status), certificatesLine(status)].filter(Boolean).join("\n"),
    [
      ...status.problems.map((problem) => `Problem: ${problem}`),
      ...status.notes.map((note) => `Note: ${note}`),
      ...(status.paused?.hint ? [status.paused.hint] : []),
      ...operationNote(status.operation),
      ...(status.advice ? [status.advice] : []),
    ].join("\n"),
  ];
  return printable(paragraphs.filter(Boolean).join("\n\n"));
}
