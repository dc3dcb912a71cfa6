// What a repair does about a diagnosis, or why it cannot.
import { refusal } from "@quorate/sdk/internal";
import { NOSPACE } from "../cluster/etcd-health.ts";
import { marksOf, memberOfNode, type Observation } from "../cluster/observation.ts";
import { describeMember, hexId, type Member, quorum, whyNotRemove } from "../cluster/quorum.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { type ClusterNode, namesOf, nodesIn, serversIn } from "../cluster/record-access.ts";
import { type Diagnosis, diagnose, hasLeader, type UnhealthyNode } from "./diagnosis.ts";
import { Graph, type Step } from "./graph.ts";
import { votingServers } from "./refusals.ts";
import { inRemovalOrder, isHealthy } from "./removal.ts";

/** The error code of a repair whose restarts have not helped, and that may not replace any node. */
export const STILL_BROKEN = "still-broken";

interface RepairOptions {
  /** Replace only these nodes, even if others are unhealthy. */
  readonly only?: readonly string[];
  /** Replace these nodes, even if they are healthy. */
  readonly replace?: readonly string[];
  /** Remove these members, by their ids in hexadecimal. */
  readonly members?: readonly string[];
}

/** Here `unhealthy` and `staleMembers` hold only what the options allow the repair to replace or remove. */
export interface Repair extends Diagnosis {
  /** The nodes whose services are restarted and given time to recover, whether or not they may be replaced. */
  readonly failing: readonly UnhealthyNode[];
  /** The nodes that would be replaced, were it not for `only`. */
  readonly spared: readonly UnhealthyNode[];
  /** Set if etcd has no quorum, so that only restarts are possible. It is the error to throw if they do not help. */
  readonly noQuorum?: Error;
}

function quorumLost({ name }: ClusterRecord, { nodes }: Observation, down: readonly ClusterNode[]): Error {
  const causes = down.map((server) => {
    const { machine, facts, etcd } = nodes.get(server.name) ?? {};
    if (machine?.state !== "running") return `${server.name} is ${machine?.state ?? "gone"}`;
    return `${server.name} ${facts?.etcdData === false ? "has no data" : etcd?.report ? "has no leader" : "does not answer"}`;
  });
  return refusal(
    "no-quorum",
    `etcd has no quorum, so no server can be replaced: ${causes.join(", ")}`,
    `Bring a majority of the servers back. If they are lost, run \`quorate recover ${name}\`.`,
  );
}

/** Without quorum: returns the error to report if restarts do not restore it, or throws it if they cannot. */
function checkQuorum(record: ClusterRecord, observed: Observation, stopped: readonly ClusterNode[]): Error | undefined {
  if (record.spec.etcd?.external) return undefined;
  const voters = votingServers(record, observed);
  const seen = voters.map(({ name }) => observed.nodes.get(name));
  const led = seen.some((each) => each?.etcd?.leads);
  if (voters.length === 0 || (led && seen.filter(hasLeader).length >= quorum(voters.length))) return undefined;
  if (seen.some(hasLeader) && seen.some((each) => each?.machine?.state === "unreachable"))
    throw refusal(
      "daemon-cut-off",
      `etcd has a ${led ? "majority" : "leader"} that the daemon cannot reach`,
      "Check the network and the login from the daemon's machine to the servers. If they have only just failed, try again.",
    );
  const hasData = ({ name }: ClusterNode): boolean => observed.nodes.get(name)?.facts?.etcdData === true;
  // The first server of a new cluster has yet to start etcd, so no quorum was lost.
  if (voters.length === 1 && voters.every((each) => hasData(each) && !marksOf(observed, each).joined)) return undefined;
  const startable = voters.filter(
    (server) =>
      stopped.some(({ name }) => name === server.name) ||
      (hasData(server) && !observed.nodes.get(server.name)?.etcd?.report),
  );
  const lack = quorumLost(record, observed, voters);
  if (startable.length > 0 && new Set([...startable, ...voters.filter(hasData)]).size >= quorum(voters.length))
    return lack;
  throw lack;
}

/** Checks that each removal in turn keeps quorum, counting the stopped servers as started. */
function assertRemovalsHold(
  record: ClusterRecord,
  observed: Observation,
  { stopped, unhealthy, staleMembers }: Repair,
): void {
  const servers = new Map(serversIn(record).map((server) => [memberOfNode(observed, server), server]));
  const nameOf = (member: Member): string => servers.get(member)?.name ?? describeMember(member);
  const isUp = (name: string): boolean =>
    hasLeader(observed.nodes.get(name)) || stopped.some((node) => node.name === name);
  const voters = new Map(
    (observed.members ?? []).filter(({ votes }) => votes).map((member) => [nameOf(member), isUp(nameOf(member))]),
  );
  if (![...observed.nodes.values()].some(hasLeader)) return;
  const nodes = unhealthy.map(({ node }) => node);
  const replaced = namesOf(inRemovalOrder(nodes, observed));
  for (const name of [...staleMembers.map(nameOf), ...replaced].filter((each) => voters.has(each))) {
    const why = whyNotRemove(voters, name);
    if (why)
      throw refusal("would-lose-quorum", `Cannot replace ${name}: ${why}`, "Bring the other servers back first.");
    voters.delete(name);
  }
}

function namedMembers(record: ClusterRecord, observed: Observation, ids: readonly string[]): Member[] {
  return (observed.members ?? [])
    .filter((member) => ids.includes(hexId(member)))
    .map((member) => {
      const node = nodesIn(record).find((each) => memberOfNode(observed, each) === member);
      if (!node) return member;
      throw refusal("usage", `${hexId(member)} is the member of ${node.name}`, `Use --replace ${node.name}.`);
    });
}

export function repairOf(record: ClusterRecord, observed: Observation, options: RepairOptions): Repair {
  const { only, replace = [], members = [] } = options;
  const found = diagnose(record, observed);
  if (found.alarms.includes("CORRUPT"))
    throw refusal(
      "etcd-corrupt",
      "etcd has found that its members' data differ, and no repair can tell which is right",
      `Restore a snapshot: see \`quorate snapshot list ${record.name}\` and \`quorate snapshot restore\`.`,
    );
  const asked = nodesIn(record).filter(({ name, leaving }) => replace.includes(name) && !leaving);
  const isAsked = (name: string): boolean => replace.includes(name);
  const stopped = found.stopped.filter(({ name }) => !isAsked(name));
  const noQuorum = checkQuorum(record, observed, stopped);

  const broken = found.unhealthy.filter(({ node }) => !isAsked(node.name));
  // If no server works, they probably share one cause, which a replacement would have too.
  const anyWorks = serversIn(record).some(
    ({ name, leaving }) =>
      !leaving && observed.nodes.get(name)?.api?.ok && !broken.some(({ node }) => node.name === name),
  );
  const replaceable = broken.filter(({ kind }) => kind !== "failing" || anyWorks);
  const spared = replaceable.filter(({ node }) => only && !only.includes(node.name));
  const unhealthy = [
    ...replaceable.filter((each) => !spared.includes(each)),
    ...asked.map((node): UnhealthyNode => ({ node, why: "you have asked for it", kind: "lost" })),
  ];
  const servers = unhealthy.map(({ node }) => node).filter(({ role }) => role === "server");
  const healthy = servers.find((node) => isHealthy(node, observed));
  if (healthy && servers.length > 1)
    throw refusal(
      "one-at-a-time",
      `${healthy.name} works, and so cannot be replaced along with another server`,
      "Repair the others first.",
    );
  if ((record.borrowed || servers.some(({ voted }) => voted)) && servers.length === serversIn(record).length)
    throw refusal(
      "would-lose-quorum",
      `Replacing ${namesOf(servers).join(", ")} would leave no server`,
      `Add servers first with \`quorate scale\`, or run \`quorate recover ${record.name}\`.`,
    );

  const staleMembers = [...new Set([...found.staleMembers, ...namedMembers(record, observed, members)])];
  const failing = broken.filter(({ kind }) => kind === "failing");
  const repair = { ...found, stopped, unhealthy, spared, staleMembers, noQuorum, failing };
  assertRemovalsHold(record, observed, repair);
  return repair;
}

/** The steps that may fix a node without replacing it. */
export function planRestarts({ stopped, failing }: Repair): Step[] {
  const graph = new Graph();
  for (const node of stopped) graph.node("machine.ensure", node);
  for (const { node } of failing) graph.node("runtime.start", node);
  return graph.steps;
}

/** Clears what blocks etcd's membership changes: a full database, and stale members. */
export function planEtcdCleanup({ alarms, staleMembers }: Repair): Step[] {
  const graph = new Graph();
  const freed = graph.cluster("etcd.compact", { unless: !alarms.includes(NOSPACE) });
  graph.cluster("etcd.remove-stale", { after: [freed], unless: staleMembers.length === 0 });
  return graph.steps;
}
