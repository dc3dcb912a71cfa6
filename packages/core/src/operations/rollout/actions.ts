import type { Call } from "@quorate/sdk/internal";
import { waitFor } from "@quorate/sdk/internal";
import { leaderIn } from "../../cluster/etcd-health.ts";
import type { Observation } from "../../cluster/observation.ts";
import { isServing, memberOfNode } from "../../cluster/observation.ts";
import type { ClusterNode } from "../../cluster/record-access.ts";
import { serversIn, withoutJoiningServers } from "../../cluster/record-access.ts";
import { baselineRecorded, rolloutFinished } from "../../cluster/transitions/rollout.ts";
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

export const rolloutActions = (): ActionTable => ({
  "baseline.record": recordBaseline,
  "leader.move": moveLeaderAway,
  "update.verify": verify,
  "settings.publish": publishSettings,
  "pods.restart": restartPods,
  "rollout.finish": (session) => session.commit(rolloutFinished()),
});
