// Decides when the daemon repairs a cluster automatically.
import { nodesOf, type Operation, type RepairPolicy } from "@quorate/sdk/internal";
import { alarmsIn, leaderOf, NOSPACE, withoutAlarms } from "../cluster/etcd-health.ts";
import { isIdle } from "../cluster/health.ts";
import { isServing, memberOfNode, type Observation } from "../cluster/observation.ts";
import { quorum } from "../cluster/quorum.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { type ClusterNode, nodesIn, serversIn } from "../cluster/record-access.ts";

export const AUTO_REPAIR = "auto-repair-";

interface Damage {
  /** The nodes that are down, each with the time since which every probe has found it down. */
  readonly down: ReadonlyMap<string, number>;
  /** The nodes that the daemon cannot reach. A repair can run only if it replaces all of them. */
  readonly unreachable: readonly string[];
  /** etcd's database has reached its quota. */
  readonly full: boolean;
}

export const NO_DAMAGE: Damage = { down: new Map(), unreachable: [], full: false };

type Decision =
  | { readonly act: "wait" }
  | { readonly act: "hold"; readonly only: readonly string[]; readonly until: number }
  | { readonly act: "repair"; readonly only: readonly string[] };

/** Unless the daemon sees a healthy majority, it may be the daemon that is cut off, and not the nodes. */
function seesMajority(record: ClusterRecord, observed: Observation): boolean {
  const { nodes, members, kubeNodes } = observed;
  if (!kubeNodes || !leaderOf(observed)) return false;
  const servers = serversIn(record);
  if (record.spec.etcd?.external)
    return servers.filter(({ name }) => isServing(nodes.get(name))).length >= quorum(servers.length);
  const healthy = servers.filter((server) => nodes.get(server.name)?.etcd?.ok && memberOfNode(observed, server)?.votes);
  return members !== undefined && healthy.length >= quorum(members.filter(({ votes }) => votes).length);
}

/** Being unreachable is never enough: the Node must be not Ready, or the driver must report the machine gone. */
function isDown({ name, leaving }: ClusterNode, { nodes, kubeNodes }: Observation): boolean {
  const { machine, unclaimed = false } = nodes.get(name) ?? {};
  // A repair has done all that it can until the host answers.
  if (leaving?.parked) return unclaimed || machine?.state === "running";
  return !machine || (kubeNodes?.get(name)?.condition ?? "not-ready") === "not-ready";
}

/** The node never joined, because the user cancelled the operation that was adding it. */
const isCancelledJoin = (
  { operation: { kind, state } }: ClusterRecord,
  node: ClusterNode,
  observed: Observation,
): boolean =>
  state === "cancelled" &&
  (kind === "apply" || kind === "scale") &&
  !node.voted &&
  !observed.kubeNodes?.get(node.name)?.kubeletVersion;

/** Updates the damage from a probe. One that does not see a majority restarts every grace period. */
export function damageAfter(
  before: Damage,
  record: ClusterRecord,
  found: Observation | undefined,
  now: number,
): Damage {
  const observed = found && withoutAlarms(found);
  if (!observed || !seesMajority(record, observed)) return NO_DAMAGE;
  const wanted = new Set(nodesOf(record.spec).map(({ name }) => name));
  const down = nodesIn(record).filter(
    (node) => wanted.has(node.name) && isDown(node, observed) && !isCancelledJoin(record, node, observed),
  );
  return {
    down: new Map(down.map(({ name }) => [name, before.down.get(name) ?? now])),
    unreachable: nodesIn(record).flatMap(({ name, leaving }) =>
      !leaving && observed.nodes.get(name)?.machine?.state === "unreachable" ? [name] : [],
    ),
    full: !record.spec.etcd?.external && alarmsIn(observed).includes(NOSPACE),
  };
}

/**
 * A full database is repaired first and at once, since it never clears by itself. Servers are repaired together, since
 * etcd adds no member while a voter is down. Agents go one by one, so that the rate limit bounds a wide outage's cost.
 */
function nextRepair(record: ClusterRecord, { down, unreachable, full }: Damage, downBy: number): string[] | undefined {
  if (full) return [];
  const isDue = (name: string): boolean => (down.get(name) ?? Number.POSITIVE_INFINITY) <= downBy;
  const servers = serversIn(record).flatMap(({ name }) => (down.has(name) ? [name] : []));
  const agents = unreachable.length > 0 ? unreachable.slice(0, 1) : [...down.keys()].filter(isDue).slice(0, 1);
  const only = servers.length > 0 ? servers : agents;
  return only.length > 0 && only.every(isDue) && unreachable.every((name) => only.includes(name)) ? only : undefined;
}

/** Every repair that the policy has started counts towards its limit, however it ended. */
export function decide(
  { afterMs, atMost, perMs }: RepairPolicy,
  record: ClusterRecord,
  damage: Damage,
  history: readonly Operation[],
  now: number,
): Decision {
  const idle = isIdle(record) && !record.rebuild;
  const only = idle ? nextRepair(record, damage, now - afterMs) : undefined;
  if (!only) return { act: "wait" };
  const limiting = history
    .filter(({ clusterId, requestId }) => clusterId === record.id && requestId?.startsWith(AUTO_REPAIR))
    .map(({ startedAt }) => Date.parse(startedAt))
    .sort((a, b) => b - a)[atMost - 1];
  return limiting !== undefined && now < limiting + perMs
    ? { act: "hold", only, until: limiting + perMs }
    : { act: "repair", only };
}
