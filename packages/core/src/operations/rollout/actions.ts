import type { Call } from "@quorate/sdk/internal";
import { waitFor } from "@quorate/sdk/internal";
import { leaderIn } from "../../cluster/etcd-health.ts";
import type { Observation } from "../../cluster/observation.ts";
import { isServing, memberOfNode } from "../../cluster/observation.ts";
import type { ClusterNode } from "../../cluster/record-access.ts";
import { serversIn, withoutJoiningServers } from "../../cluster/record-access.ts";
import { goesToEtcd36 } from "../../cluster/rollout.ts";
import { baselineRecorded, rolloutFinished } from "../../cluster/transitions/rollout.ts";
import { anyVoter } from "../../kubeadm/server.ts";
import { findBaseline } from "../../observe/baseline.ts";
import { observe } from "../../observe/observe.ts";
import { whyNotTakeDown } from "../../plan/outage.ts";
import type { ActionTable } from "../../session/action.ts";
import type { Session } from "../../session/session.ts";
import { readFacts } from "../../session/shell.ts";
import { publishSettings, restartPods } from "./publish.ts";
import { verify } from "./verify.ts";

/**
 * Such a server may need the rollout to come back. An etcd that answers and has no leader may only be missing its peers,
 * and is needed as soon as they return. So it counts as down only on a node that is half updated.
 */
async function isDownAlready(session: Session, name: string, observed: Observation, call: Call): Promise<boolean> {
  const { etcd, api } = observed.nodes.get(name) ?? {};
  if (etcd?.ok || api?.ok) return false;
  // This throws for a machine that is away, which may be needed again by the time that it can be updated.
  const { marks } = await readFacts(session, name, call);
  return !etcd?.report || marks.rolling !== undefined;
}

/** Waits until the other servers can do without this one. If it leads etcd, moves leadership to avoid an election. */
function moveLeaderAway(session: Session, { name }: ClusterNode, call: Call): Promise<void> {
  const probe = async (): Promise<void> => {
    const observed = await observe(session, "health", call);
    if (session.record.roll && (await isDownAlready(session, name, observed, call))) return;
    const why = whyNotTakeDown(withoutJoiningServers(session.record), observed, name);
    if (why) throw new Error(why);
    const transferee = serversIn(session.record).find(
      (other) => other.name !== name && isServing(observed.nodes.get(other.name)),
    );
    const member = transferee && memberOfNode(observed, transferee);
    if (!member || leaderIn(observed) !== name) return;
    await session.etcd(name).moveLeader(member, call.signal);
    call.progress(`${member.name} leads now`);
  };
  return waitFor(`the other servers to do without ${name}`, call, probe, { everyMs: 500 * session.timeoutScale });
}

/** Records what is already broken, before any node goes down. With no API, the earlier baseline stays. */
export async function recordBaseline(session: Session, call: Call): Promise<void> {
  const broken = await findBaseline(session, call);
  if (broken) await session.commit(baselineRecorded(broken));
}

/**
 * Before 3.5.20, a promotion never reached the store from which 3.6 reads the members. A later patch corrects only those
 * that restart after it, and 3.6 only those in a Raft snapshot. With others left as learners, 3.6 does not start.
 */
async function saveMembers(session: Session, call: Call): Promise<void> {
  if (!goesToEtcd36(session.record)) return;
  const save = async (): Promise<void> => {
    const etcd = await anyVoter(session, call.signal);
    await etcd.saveVoters(call.signal);
  };
  await waitFor("etcd to save its members", call, save, { everyMs: 500 * session.timeoutScale });
}

export const rolloutActions = (): ActionTable => ({
  "baseline.record": recordBaseline,
  "etcd.save-members": saveMembers,
  "leader.move": moveLeaderAway,
  "update.verify": verify,
  "settings.publish": publishSettings,
  "pods.restart": restartPods,
  "rollout.finish": (session) => session.commit(rolloutFinished()),
});
