// States of a cluster from which no plan is safe.
import { type ProblemError, refusal } from "@quorate/sdk/internal";
import { wasRegistered } from "../cluster/labels.ts";
import { rejoinsOnSameHost } from "../cluster/membership.ts";
import { type KubeNode, memberAt, memberOfNode, type Observation, unmanagedMembers } from "../cluster/observation.ts";
import { describeMember, hexId } from "../cluster/quorum.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { type ClusterNode, namesOf, nodesIn, serversIn } from "../cluster/record-access.ts";

/** Also checks etcd's members: the record misses a promotion if the daemon died right after it. */
export const hasVoted = (server: ClusterNode, { members, nodes }: Observation): boolean =>
  server.voted || memberAt(members, nodes.get(server.name)?.machine)?.votes === true;

/** Prefers etcd's member list, since the record may also have missed a removal. */
export const votingServers = (record: ClusterRecord, observed: Observation): ClusterNode[] =>
  serversIn(record).filter((server) => (observed.members ? memberOfNode(observed, server)?.votes : server.voted));

/** Why a former voter can never vote again, if it cannot. */
export function lossOf({ spec }: ClusterRecord, server: ClusterNode, observed: Observation): string | undefined {
  if (spec.etcd?.external || !hasVoted(server, observed)) return undefined;
  const { machine, facts } = observed.nodes.get(server.name) ?? {};
  if (!machine) return "its machine is gone";
  if (facts?.etcdData === false) return "its etcd data is gone";
  return observed.members && !memberAt(observed.members, machine) ? "etcd no longer lists it" : undefined;
}

function lostServer(record: ClusterRecord, observed: Observation): ProblemError | undefined {
  for (const server of serversIn(record).filter(({ leaving }) => !leaving)) {
    const loss = lossOf(record, server, observed);
    const hint = `It cannot rejoin etcd as it is. Replace the server with \`quorate repair ${record.name}\`.`;
    if (loss) return refusal("server-lost", `${server.name} has voted in etcd, but ${loss}`, hint);
  }
}

function unmanagedLearner(record: ClusterRecord, observed: Observation): ProblemError | undefined {
  const joining = serversIn(record).filter((server) => !hasVoted(server, observed));
  const learner = unmanagedMembers(observed).find(({ votes }) => !votes);
  if (!learner || joining.length === 0) return undefined;
  if (joining.some(({ peerUrl }) => peerUrl === learner.peerUrl)) return undefined;
  const hint = `etcd takes one learner at a time. If nobody needs this one, run \`quorate repair ${record.name} --remove-member ${hexId(learner)}\`.`;
  return refusal("unknown-learner", `etcd has a learner that Quorate did not add: ${describeMember(learner)}`, hint);
}

function unmanagedNode(record: ClusterRecord, { kubeNodes, nodes }: Observation): ProblemError | undefined {
  // A parked node's old kubelet may have come back, and made its Node again.
  const taken = nodesIn(record).find(
    ({ name, leaving }) => !leaving?.parked && !nodes.get(name)?.machine && isUnmanaged(kubeNodes?.get(name)),
  );
  if (!taken) return undefined;
  return refusal(
    "name-taken",
    `The cluster has a Node ${taken.name} that Quorate did not make`,
    "Give the new node another name.",
  );
}

/** The joined but unreachable nodes that a plan may skip. None while a server is joining or leaving. */
export function unreachableIn(record: ClusterRecord, { nodes, kubeNodes }: Observation): string[] {
  const isUnreachable = ({ name, leaving, role, voted }: ClusterNode): boolean =>
    nodes.get(name)?.machine?.state === "unreachable" &&
    !leaving &&
    (role === "agent" || voted) &&
    !!kubeNodes?.get(name)?.kubeletVersion;
  const isSettled = (server: ClusterNode): boolean =>
    isUnreachable(server) || (!server.leaving && !!nodes.get(server.name)?.facts?.marks.joined);
  if (record.stage !== "built" || !serversIn(record).every(isSettled)) return [];
  return namesOf(nodesIn(record).filter(isUnreachable));
}

function unreachable(record: ClusterRecord, { nodes }: Observation, skipped: string[]): ProblemError | undefined {
  // The first server is `parked` only when no other server is left, so its host is needed.
  const needed = nodesIn(record).filter(
    (node) => !node.leaving || (node.leaving.parked && node.name === record.seed && rejoinsOnSameHost(record, node)),
  );
  const machines = needed.flatMap(({ name }) => nodes.get(name)?.machine ?? []);
  const lost = machines.filter(({ name, state }) => state === "unreachable" && !skipped.includes(name));
  if (lost.length === 0) return undefined;
  const hint = `Bring each machine back, take it out of the cluster file, or run \`quorate repair ${record.name}\`. Until then, no server joins or leaves.`;
  const causes = lost.map(({ name, why }) => `${name} is unreachable (${why})`);
  return refusal("machine-unreachable", causes.join("; "), hint);
}

const isUnmanaged = (node: KubeNode | undefined): boolean => node !== undefined && !wasRegistered(node);

/** `skipped` are the nodes that need not be reachable. */
export const refusalOf = (
  record: ClusterRecord,
  observed: Observation,
  skipped: string[] = [],
): ProblemError | undefined =>
  unreachable(record, observed, skipped) ??
  lostServer(record, observed) ??
  unmanagedLearner(record, observed) ??
  unmanagedNode(record, observed);
