// Finds the changes between two probes of a cluster that deserve an event.
import type { ClusterEvent, ClusterStatus } from "@quorate/sdk/internal";
import { describeAlarm, describeDatabase, isNearQuota } from "../cluster/etcd-health.ts";
import { isHealthyPhase } from "../cluster/health.ts";
import type { Observation } from "../cluster/observation.ts";
import type { ClusterRecord } from "../cluster/record.ts";

/** The result of one probe. `observed` is missing if the driver failed. */
export interface Probe {
  readonly status: ClusterStatus;
  readonly observed?: Observation;
}

interface Fact {
  readonly type: Extract<ClusterEvent["type"], `${string}.changed`>;
  readonly node?: string;
  /** Each change of this value is an event, so it is coarse: a database's size goes by tenths of its quota. */
  readonly value: string;
  readonly message: string;
  /** The value is normal, so no event is published when it is the first one seen. */
  readonly normal: boolean;
}

/** The last value of each fact. A fact that cannot be observed for a while keeps its value. */
export type KnownFacts = ReadonlyMap<string, string>;
type StatusChange = Pick<ClusterEvent, "type" | "message" | "change">;

const DAY_MS = 86_400_000;
const WARN_AT_DAYS = [1, 7, 30];

function* clusterFacts({ name, phase, problems, quorum, advice }: ClusterStatus): Generator<Fact> {
  const more = problems.length > 1 ? ` (and ${problems.length - 1} more)` : "";
  const message = `${name} is ${phase}${problems.length > 0 ? `: ${problems[0]}${more}` : ""}`;
  yield { type: "phase.changed", value: phase, message, normal: isHealthyPhase(phase) };
  if (quorum === true) yield { type: "quorum.changed", value: "held", message: "etcd has quorum", normal: true };
  if (quorum === false && phase !== "Stopped")
    yield { type: "quorum.changed", value: "lost", message: advice ?? "etcd has no quorum", normal: false };
}

function* nodeFacts({ nodes, phase }: ClusterStatus): Generator<Fact> {
  if (phase === "AwaitingNetwork") return;
  for (const { name, ready, reason, problem } of nodes) {
    const value = ready ? "ready" : "not ready";
    const message = `${name} is ${value}${problem ? `: ${problem}` : ""}`;
    if (reason !== "ApiUnavailable") yield { type: "node.changed", node: name, value, message, normal: ready };
  }
}

function* etcdFacts({ leader, quorum, alarms, database }: ClusterStatus, { members }: Observation): Generator<Fact> {
  // Without quorum, what the members report may be stale.
  if (!quorum) return;
  if (leader) yield { type: "leader.changed", value: leader, message: `${leader} leads etcd`, normal: true };
  if (members) {
    const names = members.map(({ name, peerUrl, votes }) => `${name || peerUrl}${votes ? "" : " (learner)"}`);
    const value = names.sort().join(", ");
    yield { type: "members.changed", value, message: `etcd's members are ${value}`, normal: true };
  }
  const message = alarms.map(describeAlarm).join("; ") || "etcd has no alarms";
  yield { type: "alarms.changed", value: alarms.join(", ") || "none", message, normal: alarms.length === 0 };
  if (!database) return;
  const value = `${Math.floor((10 * database.bytes) / database.quotaBytes) * 10}%`;
  yield { type: "database.changed", value, message: describeDatabase(database), normal: !isNearQuota(database) };
}

function* certificateFacts({ certificates: [first] }: ClusterStatus, now: number): Generator<Fact> {
  if (!first) return;
  const left = Date.parse(first.expiresAt) - now;
  const days = WARN_AT_DAYS.find((limit) => left <= limit * DAY_MS);
  const value = left <= 0 ? "expired" : days ? `under ${days}d` : "valid";
  const message =
    left <= 0
      ? `the certificate of ${first.name} expired at ${first.expiresAt}`
      : `the first certificate to expire is that of ${first.name}, at ${first.expiresAt}`;
  yield { type: "certificates.changed", value, message, normal: value === "valid" };
}

function factsOf({ status, observed }: Probe, now: number): Fact[] {
  const ofCluster = [...clusterFacts(status), ...certificateFacts(status, now)];
  // A daemon that reaches no machine knows nothing about the nodes.
  if (!observed || status.phase === "Unknown") return ofCluster;
  return [...nodeFacts(status), ...etcdFacts(status, observed), ...ofCluster];
}

const keyOf = ({ type, node = "" }: Pick<Fact, "type" | "node">): string => `${type} ${node}`;

/** A daemon that has just started knows only the phase that the record has. */
export const knownFrom = ({ seen }: ClusterRecord): KnownFacts =>
  new Map(seen ? [[keyOf({ type: "phase.changed" }), seen.phase]] : []);

export function changesSince(
  known: KnownFacts,
  probe: Probe,
  now: number,
): { known: KnownFacts; changes: StatusChange[] } {
  const facts = factsOf(probe, now);
  const changes = facts.flatMap((fact): StatusChange[] => {
    const { type, node, value, message, normal } = fact;
    const from = known.get(keyOf(fact)) ?? null;
    return from === value || (from === null && normal) ? [] : [{ type, message, change: { node, from, to: value } }];
  });
  return { known: new Map([...known, ...facts.map((fact) => [keyOf(fact), fact.value] as const)]), changes };
}
