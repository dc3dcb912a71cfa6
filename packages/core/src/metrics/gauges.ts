// What /metrics says of each cluster. A value that the daemon does not know is left out, and never guessed.
import { type ClusterStatus, type ClusterSummary, renewalMarginOf, snapshotIntervalOf } from "@quorate/sdk/internal";
import { Gauge, Registry } from "prom-client";
import type { ClusterRecord } from "../cluster/record.ts";

export interface Known {
  readonly record: ClusterRecord;
  readonly summary: ClusterSummary;
  /** The monitor's last probe. There is none while the cluster is stopped, or busy with an operation. */
  readonly status: ClusterStatus | undefined;
  readonly backups: NonNullable<ClusterStatus["backups"]>;
}

type Value = number | boolean | null | undefined;
type Sample = readonly [value: Value, labels?: Record<string, string>];

interface Definition {
  readonly help: string;
  readonly labels?: readonly string[];
  read(known: Known): Value | readonly Sample[];
}

const secondsAt = (time: string | null | undefined): Value => (time ? Date.parse(time) / 1000 : undefined);
/** If the daemon cannot tell how etcd is, the fault may be its own connection, and not the nodes'. */
const nodesSeen = (status: Known["status"]): ClusterStatus["nodes"] =>
  status && status.quorum !== null ? status.nodes : [];
const inSeconds = (ms: number | undefined): Value => (ms ? ms / 1000 : undefined);
const shouldRun = ({ stage, stopped }: ClusterRecord): boolean => stage === "built" && !stopped;

/** By name, after `quorate_`. Each has the label `cluster` too. */
export const GAUGES: Readonly<Record<string, Definition>> = {
  cluster_info: {
    help: "Always 1.",
    labels: ["driver", "version", "phase"],
    read: ({ summary: { driver, kubernetesVersion, phase }, status }) => [
      [1, { driver, version: kubernetesVersion ?? "", phase: status?.phase ?? phase }],
    ],
  },
  cluster_created_timestamp_seconds: {
    help: "When the cluster was created.",
    read: ({ record }) => secondsAt(record.createdAt),
  },
  cluster_servers: { help: "How many servers the cluster should have.", read: ({ summary }) => summary.servers },
  cluster_observed: {
    help: "Whether the daemon knows the state of etcd. Absent for a cluster that is stopped, or was never Ready.",
    read: ({ record, status }) => (shouldRun(record) ? typeof status?.quorum === "boolean" : undefined),
  },
  cluster_fault_tolerance: {
    help: "How many more servers can fail before etcd loses quorum.",
    read: ({ status }) => status?.faultTolerance,
  },
  operation_running: {
    help: "Whether an operation, such as an upgrade, is running.",
    read: ({ record }) => record.operation.state === "running",
  },
  node_ready: {
    help: "Whether the node's machine, kubelet and, on a server, control plane work.",
    labels: ["node", "role"],
    read: ({ status }) => nodesSeen(status).map(({ name, role, ready }) => [ready, { node: name, role }]),
  },
  node_problem: {
    help: "1 for a node that is not ready, with the reason.",
    labels: ["node", "reason"],
    read: ({ status }) =>
      nodesSeen(status).map(({ name, reason }) => [reason && 1, { node: name, reason: reason ?? "" }]),
  },
  addon_ready: {
    help: "Whether an add-on that is on works.",
    labels: ["addon"],
    read: ({ status }) => status?.addons.map(({ name, ready }) => [ready, { addon: name }]),
  },
  etcd_has_leader: { help: "Whether etcd has a leader, and so quorum.", read: ({ status }) => status?.quorum },
  etcd_database_size_bytes: {
    help: "The size of the largest member's database.",
    read: ({ status }) => status?.database?.bytes,
  },
  etcd_database_quota_bytes: {
    help: "The size at which etcd stops taking writes.",
    read: ({ status }) => status?.database?.quotaBytes,
  },
  certificate_expiry_timestamp_seconds: {
    help: "When a CA, the admin credential, or the certificate of an etcd or API server expires.",
    labels: ["certificate"],
    read: ({ status }) =>
      status?.certificates.map(({ name, expiresAt }) => [secondsAt(expiresAt), { certificate: name }]),
  },
  certificate_renew_before_seconds: {
    help: "How long before their expiry the daemon renews certificates. Absent if it does not.",
    read: ({ record }) => inSeconds(renewalMarginOf(record.spec)),
  },
  kubernetes_end_of_life_timestamp_seconds: {
    help: "When the cluster's minor version of Kubernetes gets its last fixes.",
    read: ({ summary }) => secondsAt(summary.endOfLife?.date),
  },
  snapshot_last_success_timestamp_seconds: {
    help: "When the newest snapshot that the daemon has was taken.",
    read: ({ backups }) => secondsAt(backups.lastSnapshotAt),
  },
  snapshot_interval_seconds: {
    help: "How often a snapshot is due. Absent if none is.",
    read: ({ record }) => (shouldRun(record) ? inSeconds(snapshotIntervalOf(record.spec)) : undefined),
  },
  backup_up_to_date: {
    help: "Whether a bucket or folder has a verified copy of each snapshot.",
    labels: ["location"],
    read: ({ backups }) => backups.destinations.map(({ location, state }) => [state === "copied", { location }]),
  },
};

/** A registry for one scrape, so that a cluster or a node that is gone leaves no series behind. */
export function registryOf(clusters: readonly Known[], unreadableRecords: number): Registry {
  const registers = [new Registry()] as [Registry];
  for (const [name, { help, labels = [], read }] of Object.entries(GAUGES)) {
    const gauge = new Gauge({ name: `quorate_${name}`, help, labelNames: ["cluster", ...labels], registers });
    for (const known of clusters) {
      const found = read(known);
      const samples: readonly Sample[] = found && typeof found === "object" ? found : [[found]];
      for (const [value, own] of samples)
        if (value !== null && value !== undefined) gauge.set({ cluster: known.record.name, ...own }, Number(value));
    }
  }
  const help = "How many clusters have a record that the daemon cannot read, and so have no metrics.";
  new Gauge({ name: "quorate_unreadable_records", help, registers }).set(unreadableRecords);
  return registers[0];
}
