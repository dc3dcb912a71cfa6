// States of a cluster from which no plan is safe.
import { type ProblemError, refusal } from "@quorate/sdk/internal";
import { wasRegistered } from "../cluster/node-metadata.ts";
import { type KubeNode, memberAt, type Observed, strangeMembers } from "../cluster/observed.ts";
import { describeMember } from "../cluster/quorum.ts";
import { type ClusterNode, type ClusterRecord, nodesIn, serversIn } from "../cluster/record.ts";

/** The record may lag etcd by one promotion, if the daemon died just then. */
export const hasVoted = (server: ClusterNode, { members, nodes }: Observed): boolean =>
  server.voted || memberAt(members, nodes.get(server.name)?.machine)?.votes === true;

function lostServer(record: ClusterRecord, observed: Observed): ProblemError | undefined {
  for (const server of serversIn(record).filter(
    (candidate) => !record.spec.etcd?.external && !candidate.leaving && hasVoted(candidate, observed),
  )) {
    const { machine, facts } = observed.nodes.get(server.name) ?? {};
    const loss = !machine
      ? "its machine is gone"
      : facts?.etcdData === false
        ? "its etcd data is gone"
        : observed.members && !memberAt(observed.members, machine) && "etcd no longer lists it";
    if (!loss) continue;
    const hint =
      "Quorate never starts etcd afresh. While the others have quorum, take this server out of the list in the cluster file, apply, and add it again. `quorate delete` removes the whole cluster.";
    return refusal("server-lost", `${server.name} has voted in etcd, but ${loss}`, hint);
  }
}

function strangeLearner(record: ClusterRecord, observed: Observed): ProblemError | undefined {
  const joiners = serversIn(record).filter((server) => !hasVoted(server, observed));
  const learner = strangeMembers(observed).find(({ votes }) => !votes);
  if (!learner || joiners.length === 0) return undefined;
  if (joiners.some(({ peerUrl }) => peerUrl === learner.peerUrl)) return undefined;
  const hint = "etcd takes one learner at a time. Promote or remove it with etcdctl, then try again.";
  return refusal("unknown-learner", `etcd has a learner that Quorate did not add: ${describeMember(learner)}`, hint);
}

function strangeNode(record: ClusterRecord, { kubeNodes, nodes }: Observed): ProblemError | undefined {
  const taken = nodesIn(record).find(({ name }) => !nodes.get(name)?.machine && isStranger(kubeNodes?.get(name)));
  if (!taken) return undefined;
  return refusal(
    "name-taken",
    `The cluster has a Node ${taken.name} that Quorate did not make`,
    "Give the new node another name.",
  );
}

function unreachable(record: ClusterRecord, { nodes }: Observed): ProblemError | undefined {
  const machines = nodesIn(record).flatMap(({ name, leaving }) => (leaving ? [] : (nodes.get(name)?.machine ?? [])));
  const lost = machines.filter(({ state }) => state === "unreachable");
  if (lost.length === 0) return undefined;
  const hint = "Bring each back, or take it out of the cluster file. Until then, no other node joins or leaves.";
  return refusal(
    "machine-unreachable",
    lost.map(({ name, why }) => `${name} is unreachable (${why})`).join("; "),
    hint,
  );
}

const isStranger = (node: KubeNode | undefined): boolean => node !== undefined && !wasRegistered(node);

export const refusalOf = (record: ClusterRecord, observed: Observed): ProblemError | undefined =>
  unreachable(record, observed) ??
  lostServer(record, observed) ??
  strangeLearner(record, observed) ??
  strangeNode(record, observed);
