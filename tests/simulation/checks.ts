// What must hold. Each is judged from the model, never from the product's own view.
import { COPY } from "./file.ts";
import { isMajority } from "./model/etcd.ts";
import { keysOn } from "./model/secret.ts";

const list = (names) => [...names].sort().join(", ") || "none";

/** Until then, the first server's data may be thrown away. */
const isFounded = ({ etcd, record }) => etcd !== undefined && record?.nodes.some(({ voted }) => voted);

/**
 * etcd would refuse most bad changes, and so hide them. The daemon answers for asking, and for every loss from before
 * it last listed the members.
 */
export function checkRequest(site, path, request, listedAt) {
  const { members, voters } = site.etcd;
  const target = members.find(({ id }) => id === request.ID);
  const seemsUp = ({ upSince, downSince }) => upSince !== undefined || downSince >= listedAt;
  if (path.endsWith("add")) {
    const learner = members.find(({ votes, peerUrl }) => !votes && peerUrl !== request.peerURLs[0]);
    if (!request.isLearner) site.violate("one learner", `${request.peerURLs} is added as a voter`);
    if (learner) site.violate("one learner", `${request.peerURLs} is added while ${learner.peerUrl} is a learner`);
  }
  if (path.endsWith("promote") && target?.inSync && !isMajority([...voters, target], seemsUp))
    site.violate("quorum", `promoting ${target.name} would lose it`);
  if (path.endsWith("remove") && target)
    site.consent.checkLoss(
      [...site.hosts.values()].find(({ disk }) => disk.member === target),
      "takes the etcd member of",
    );
  const rest = voters.filter((voter) => voter !== target);
  if (path.endsWith("remove") && target?.votes && !isMajority(rest, seemsUp))
    site.violate("quorum", `removing ${target.name} would lose it`);
}

/** A voter has gone down since the daemon last asked it how it was. */
const hasUnseenLoss = ({ etcd, hosts }) =>
  etcd.voters.some(({ upSince, downSince, peerUrl }) => {
    const host = [...hosts.values()].find((each) => each.peerUrl === peerUrl);
    return upSince === undefined && downSince >= (host?.askedAt ?? 0);
  });

/** For all else that the daemon does, such as releasing a machine. One that `halts` a server may have leave to. */
export function keepingQuorum(site, { what, kind, halts }, allowedOutage, act) {
  const givesUpOldCluster = site.record?.rebuild?.stage === "halting";
  if ((kind !== "command" && kind !== "write") || givesUpOldCluster) return act();
  const [had, hopeless] = [site.etcd?.hasQuorum && isFounded(site), isBeyondRepair(site)];
  const excused = had && halts && (allowedOutage || hasUnseenLoss(site));
  const answer = act();
  if (had && !excused && !site.etcd.hasQuorum) site.violate("quorum", `${what} has lost it`);
  if (!hopeless && isBeyondRepair(site)) site.violate("quorum", `${what} has destroyed data that it needs`);
  return answer;
}

/** No command but `recover` can help. */
export function isBeyondRepair(site) {
  return isFounded(site) && !isMajority(site.etcd.voters, (member) => site.holds(member));
}

export function checkTimers(site, longerThanMs) {
  const timers = [...site.clock.timers].filter(({ ms }) => ms > longerThanMs);
  if (timers.length > 0) site.violate("no leaks", `timers of ${list(timers.map(({ ms }) => ms))} ms are still set`);
}

/** The cluster is what the file says, and there is nothing else. */
export function checkConverged(site, { servers, nodes, texts }) {
  const { etcd, kube, record } = site;
  const same = (check, what, found, wanted) => {
    if (list(found) !== list(wanted)) site.violate(check, `${what} are ${list(found)}, and should be ${list(wanted)}`);
  };
  const names = (things) => things.map(({ name }) => name);
  const idOf = ({ name, machine }) => machine?.host ?? name;
  const hosts = [...site.hosts.values()].filter((host) => host.owner || !host.isBlank);

  same(
    "no leaks",
    "the machines",
    hosts.map(({ id }) => id),
    nodes.map(idOf),
  );
  same("no leaks", "the members", names(etcd.members), names(servers));
  same("no leaks", "the Nodes", [...kube.nodes.keys()], names(nodes));
  same("no leaks", "the record's nodes", names(record.nodes), names(nodes));
  const contents = new Set([kube.manifest, ...hosts.map(({ disk }) => disk.files.get(COPY))]);
  same("convergence", "the manifest and the files", contents, texts);
  same("convergence", "the serving voters", names(hosts.filter(({ servesApi }) => servesApi)), names(servers));
  same("convergence", "the servers' keys", new Set(hosts.filter(({ servesApi }) => servesApi).flatMap(keysOn)), [
    kube.secretKey,
  ]);
  same(
    "convergence",
    "the ready Nodes",
    names(nodes).filter((name) => kube.isReady(name)),
    names(nodes),
  );
}
