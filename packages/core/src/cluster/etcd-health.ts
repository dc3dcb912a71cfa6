// What an observation says of etcd as a whole.
import { type ClusterStatus, formatBytes } from "@quorate/sdk/internal";
import { memberOfNode, type NodeObservation, type Observation } from "./observation.ts";
import { quorum } from "./quorum.ts";
import type { ClusterRecord } from "./record.ts";
import { serversIn } from "./record-access.ts";

type Etcd = NonNullable<NodeObservation["etcd"]>;
type Database = NonNullable<ClusterStatus["database"]>;

/** The alarm of a database that has reached its quota. */
export const NOSPACE = "NOSPACE";
/** etcd's own default for `--quota-backend-bytes`. */
const DEFAULT_QUOTA_BYTES = 2 * 2 ** 30;
const NEAR_QUOTA = 0.8;

/** Each etcd member's health, keyed by server name, or by endpoint if etcd is external. */
const etcdHealthIn = ({ nodes, externalEtcd }: Observation): [string, Etcd][] =>
  externalEtcd ? [...externalEtcd] : [...nodes].flatMap(([name, { etcd }]) => (etcd ? [[name, etcd]] : []));

export const alarmsIn = (observed: Observation): string[] =>
  [...new Set(etcdHealthIn(observed).flatMap(([, { report }]) => report?.alarms ?? []))].sort();

export const describeAlarm = (alarm: string): string =>
  alarm === NOSPACE
    ? `etcd's database is full, so it takes no writes (alarm ${alarm})`
    : `etcd has raised the alarm ${alarm}`;

/** Counts members as healthy despite an alarm: it applies to the whole cluster, and they still vote. */
export function withoutAlarms(observed: Observation): Observation {
  const unalarmed = (etcd: Etcd): Etcd =>
    etcd.report?.knowsLeader && etcd.report.alarms.length > 0
      ? { ok: true, leads: etcd.leads, report: etcd.report }
      : etcd;
  const { nodes, externalEtcd } = observed;
  return {
    ...observed,
    nodes: new Map([...nodes].map(([name, node]) => [name, { ...node, etcd: node.etcd && unalarmed(node.etcd) }])),
    externalEtcd: externalEtcd && new Map([...externalEtcd].map(([endpoint, etcd]) => [endpoint, unalarmed(etcd)])),
  };
}

/** The server that leads etcd, as long as it is healthy. */
export const leaderIn = ({ nodes }: Observation): string | undefined =>
  [...nodes].find(([, { etcd }]) => etcd?.ok && etcd.leads)?.[0];

export const leaderOf = (observed: Observation): string | null =>
  etcdHealthIn(observed).find(([, { leads }]) => leads)?.[0] ?? null;

/** Counts the stopped voters, because a leader still claims to lead for a second after losing its followers. */
function hasTooFewVoters(record: ClusterRecord, observed: Observation): boolean {
  const voters = observed.members?.filter(({ votes }) => votes).length;
  const off = serversIn(record).filter((server) => {
    const { machine, unclaimed } = observed.nodes.get(server.name) ?? {};
    const stopped = !unclaimed && (machine?.state ?? "stopped") === "stopped";
    return stopped && !server.leaving && memberOfNode(observed, server)?.votes;
  });
  return voters !== undefined && voters - off.length < quorum(voters);
}

/** Null if unknown: the servers that the daemon cannot reach might have a leader among themselves. */
export function hasQuorum(record: ClusterRecord, observed: Observation): boolean | null {
  if (hasTooFewVoters(record, observed)) return false;
  const answers = etcdHealthIn(observed).map(([, etcd]) => etcd);
  if (answers.some(({ ok, leads }) => ok || leads)) return true;
  if (answers.some(({ report }) => report?.knowsLeader)) return null;
  if (answers.some(({ report }) => report)) return false;
  if (record.spec.etcd?.external) return null;
  const voters = serversIn(record).filter(({ voted }) => voted);
  const unreachable = voters.filter(({ name }) => observed.nodes.get(name)?.machine?.state === "unreachable");
  return unreachable.length < quorum(voters.length) ? false : null;
}

/** Null for an external etcd, whose quota is not known. */
export function databaseOf({ spec }: ClusterRecord, { nodes }: Observation): Database | null {
  const sizes = [...nodes.values()].flatMap(({ etcd }) => etcd?.report?.databaseBytes ?? []);
  if (sizes.length === 0) return null;
  const flags = spec.kubeadm?.clusterConfiguration?.etcd?.local?.extraArgs ?? [];
  const quota = Number(flags.findLast(({ name }) => name === "quota-backend-bytes")?.value);
  return { bytes: Math.max(...sizes), quotaBytes: quota > 0 ? quota : DEFAULT_QUOTA_BYTES };
}

export const isNearQuota = ({ bytes, quotaBytes }: Database): boolean => bytes >= NEAR_QUOTA * quotaBytes;

export function describeDatabase(database: Database): string {
  const size = `${formatBytes(database.bytes)} of ${formatBytes(database.quotaBytes)}`;
  return isNearQuota(database)
    ? `etcd's database is near its quota, where writes stop: ${size}`
    : `etcd's database has ${size}`;
}
