import {
  ADDON_NAMES,
  type ClusterStatus,
  type ClusterSummary,
  countOf,
  endOfLifeOf,
  type NodeStatus,
  type Operation,
  type Phase,
  type Problem,
  untestedNote,
} from "@quorate/sdk/internal";
import { localEndpoint, urlOf } from "./addresses.ts";
import { adviceFor, removalNotes, unfinishedNote } from "./advice.ts";
import { bringsPodNetwork } from "./charts.ts";
import { driftProblems } from "./drift.ts";
import {
  alarmsIn,
  databaseOf,
  describeAlarm,
  describeDatabase,
  hasQuorum,
  isNearQuota,
  leaderOf,
  withoutAlarms,
} from "./etcd-health.ts";
import { faultsOn, memberOf } from "./node-health.ts";
import { isServing, memberAt, type Observation, unmanagedMembers, unmanagedNodes } from "./observation.ts";
import { describeMember, margin } from "./quorum.ts";
import type { ClusterRecord, Seen, StoredOperation } from "./record.ts";
import { type ClusterNode, nodesIn } from "./record-access.ts";
import { securityNotes } from "./security.ts";

export const publicOperation = ({
  wanted: _wanted,
  intent: _intent,
  timeoutMs: _timeoutMs,
  requestDigest: _digest,
  ...operation
}: StoredOperation): Operation => operation;

/** False while the user has yet to bring a pod network, without which no Node is Ready and DNS cannot run. */
export const expectsNetwork = ({ spec }: ClusterRecord, { kubeNodes }: Observation): boolean =>
  spec.network.cni !== "none" ||
  (spec.manifests ?? []).length > 0 ||
  (spec.charts ?? []).some((chart) => bringsPodNetwork(spec, chart)) ||
  [...(kubeNodes?.values() ?? [])].some(({ condition }) => condition === "ready");

export const isHealthyPhase = (phase: Phase): boolean => phase === "Ready" || phase === "AwaitingNetwork";

/** The daemon monitors only idle clusters, and runs their policies. */
export const isIdle = ({ stage, operation, stopped }: ClusterRecord): boolean =>
  stage === "built" && operation.state !== "running" && !stopped;

function operationPhase({ operation, stage }: ClusterRecord): Phase | undefined {
  if (operation.state !== "running") return stage === "built" ? undefined : "Failed";
  if (operation.paused) return "NeedsCredentials";
  if (stage === "deleting") return "Deleting";
  return stage === "built" ? "Updating" : "Creating";
}

export function summaryOf(record: ClusterRecord): ClusterSummary {
  const endpoint = localEndpoint(record);
  return {
    name: record.name,
    id: record.id,
    driver: record.spec.driver.name,
    kubernetesVersion: record.spec.kubernetes?.version ?? null,
    endOfLife: endOfLifeOf(record.spec.kubernetes?.version),
    servers: countOf(record.spec.servers),
    agents: countOf(record.spec.agents),
    createdAt: record.createdAt,
    phase: operationPhase(record) ?? record.seen?.phase ?? "Unknown",
    observedAt: record.seen?.at ?? null,
    endpoint: endpoint ? urlOf(endpoint) : null,
    operation: publicOperation(record.operation),
  };
}

function nodeStatus(node: ClusterNode, observed: Observation): NodeStatus {
  const { machine, etcd } = observed.nodes.get(node.name) ?? {};
  const member = memberOf(node, observed);
  const [first] = faultsOn(node, observed);
  return {
    name: node.name,
    role: node.role,
    address: machine?.address ?? null,
    ready: !first,
    etcd: member ? (etcd?.leads ? "leader" : member.votes ? "voter" : "learner") : null,
    machine: machine?.state ?? "absent",
    reason: (first?.reason as NodeStatus["reason"]) ?? null,
    problem: first?.message ?? null,
  };
}

/** How many more servers can fail. An unmanaged voter cannot be probed, and so counts as down. */
function faultTolerance({ members, nodes, externalEtcd }: Observation): number | null {
  if (externalEtcd) {
    const spare = [...nodes.values()].filter(isServing).length - 1;
    const healthy = [...externalEtcd.values()].filter(({ ok }) => ok);
    return Math.max(0, Math.min(spare, margin(externalEtcd.size, healthy.length)));
  }
  if (!members) return null;
  const healthy = [...nodes.values()].filter(({ machine, etcd }) => etcd?.ok && memberAt(members, machine)?.votes);
  return Math.max(0, margin(members.filter(({ votes }) => votes).length, healthy.length));
}

const externalProblems = ({ externalEtcd }: Observation): string[] =>
  [...(externalEtcd ?? [])].flatMap(([endpoint, health]) =>
    health.ok ? [] : `etcd at ${endpoint}: ${health.message}`,
  );

export const addonProblems = ({ addons }: Observation): string[] =>
  [...(addons ?? [])].flatMap(([name, health]) => (health.ok ? [] : `the add-on ${name}: ${health.message}`));

const addonStatuses = ({ spec }: ClusterRecord, addons?: Observation["addons"]): ClusterStatus["addons"] =>
  ADDON_NAMES.map((name) => {
    const health = addons?.get(name);
    const problem = health?.ok === false ? health.message : null;
    return { name, enabled: !!spec.addons?.[name], ready: health?.ok ?? null, problem };
  });

export function observedPhase(record: ClusterRecord, found: Observation): Phase {
  const observed = withoutAlarms(found);
  const seen = [...observed.nodes.values()];
  // A user's hosts keep running when their cluster is stopped.
  if (record.stopped && !seen.some(isServing)) return "Stopped";
  if (seen.every(({ machine }) => machine?.state === "stopped")) return "Stopped";
  if (seen.every(({ machine }) => machine?.state === "unreachable")) return "Unknown";
  if (!seen.some(isServing) || observed.endpoint?.ok === false) return "Unavailable";
  if (alarmsIn(observed).length > 0 || externalProblems(observed).length > 0) return "Degraded";
  const reasons = nodesIn(record).flatMap((node) => faultsOn(node, observed)[0]?.reason ?? []);
  if (reasons.length === 0)
    return observed.dns?.ok === false || addonProblems(observed).length > 0 ? "Degraded" : "Ready";
  const networkless = [...(observed.kubeNodes?.values() ?? [])].every(({ condition }) => condition === "no-network");
  const onlyNetwork = networkless && reasons.every((reason) => reason === "NetworkNotReady");
  return onlyNetwork && !expectsNetwork(record, observed) ? "AwaitingNetwork" : "Degraded";
}

export const seenNow = (record: ClusterRecord, observed: Observation): Seen => ({
  phase: observedPhase(record, observed),
  at: new Date().toISOString(),
});

export function statusOf(record: ClusterRecord, found: Observation): ClusterStatus {
  const observed = withoutAlarms(found);
  const phase = operationPhase(record) ?? observedPhase(record, observed);
  const [quorum, alarms, database] = [hasQuorum(record, observed), alarmsIn(observed), databaseOf(record, observed)];
  const nodes = nodesIn(record).map((node) => nodeStatus(node, observed));
  const ownUrls = record.nodes.map(({ peerUrl }) => peerUrl);
  const unmanaged = unmanagedMembers(observed).filter(({ peerUrl }) => !ownUrls.includes(peerUrl));
  const drift = driftProblems(record, observed);
  return {
    ...summaryOf(record),
    phase,
    faultTolerance: faultTolerance(observed),
    quorum,
    leader: leaderOf(observed),
    alarms,
    database,
    certificates: [...(observed.certificates ?? [])],
    nodes,
    addons: addonStatuses(record, observed.addons),
    externalEtcd:
      observed.externalEtcd &&
      [...observed.externalEtcd].map(([endpoint, { ok, leads = false }]) => ({ endpoint, healthy: ok, leader: leads })),
    problems: [
      ...alarms.map(describeAlarm),
      ...externalProblems(observed),
      ...nodes.flatMap(({ name, problem }) => (problem ? [`${name}: ${problem}`] : [])),
      ...(observed.endpoint?.ok === false ? [`the endpoint: ${observed.endpoint.message}`] : []),
      ...(observed.dns?.ok === false ? [`cluster DNS: ${observed.dns.message}`] : []),
      ...addonProblems(observed),
      ...drift,
    ],
    notes: [
      ...untestedNote(record.spec.kubernetes?.version),
      ...unfinishedNote(record),
      ...removalNotes(record),
      ...securityNotes(record, observed),
      ...(observed.drift ?? []).flatMap(({ part, what }) => (part === "note" ? what : [])),
      ...(database && isNearQuota(database) && alarms.length === 0 ? [describeDatabase(database)] : []),
      ...unmanaged.map((member) => `etcd has a member that Quorate did not add: ${describeMember(member)}`),
      ...unmanagedNodes(observed).map(({ name }) => `the Node ${name} is not one of Quorate's`),
    ],
    advice: adviceFor(record, { phase, quorum, alarms, nodes }, observed, drift.length > 0),
  };
}

/** The status of a cluster whose machines cannot even be listed. */
export function unknownStatus(record: ClusterRecord, cause: Problem): ClusterStatus {
  const blank = {
    address: null,
    ready: false,
    etcd: null,
    machine: "unreachable",
    reason: "MachineUnreachable",
    problem: cause.message,
  } as const;
  return {
    ...summaryOf(record),
    phase: cause.needs ? "NeedsCredentials" : (operationPhase(record) ?? (record.stopped ? "Stopped" : "Unknown")),
    paused: cause.needs && cause,
    faultTolerance: null,
    quorum: null,
    leader: null,
    alarms: [],
    database: null,
    certificates: [],
    nodes: nodesIn(record).map(({ name, role }) => ({ name, role, ...blank })),
    addons: addonStatuses(record),
    problems: [cause.message],
    notes: [],
    advice: null,
  };
}
