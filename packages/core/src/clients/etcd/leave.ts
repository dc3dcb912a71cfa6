import { type Call, waitFor } from "@quorate/sdk/internal";
import { type Member, whyNotRemove } from "../../cluster/quorum.ts";
import type { EtcdClient } from "./client.ts";

interface Removal {
  readonly name: string;
  readonly peerUrl: string;
  /** A voter other than the one that leaves. */
  other(): Promise<EtcdClient>;
  /** `undefined` for a member that is not one of the cluster's servers. */
  clientOf(member: Member): EtcdClient | undefined;
}

/** Removes a member. Each attempt checks every voter's health again, since the plan's view may be stale. */
export function leaveEtcd({ name, peerUrl, other, clientOf }: Removal, call: Call): Promise<void> {
  const { signal } = call;
  return waitFor(`etcd to remove ${name}`, call, async () => {
    const etcd = await other();
    const members = await etcd.members("agreed", signal);
    const leaving = members.find((member) => member.peerUrl === peerUrl);
    if (!leaving) return;

    const asked = members
      .filter(({ votes }) => votes)
      .map(async (member) => ({
        member,
        status: await clientOf(member)
          ?.status(signal)
          .catch(() => undefined),
      }));
    const voters = await Promise.all(asked);
    const healthy = voters.filter(({ status }) => status?.errors.length === 0).map(({ member }) => member);
    const health = new Map(voters.map(({ member }) => [member.name || member.id, healthy.includes(member)]));
    const why = whyNotRemove(health, leaving.name || leaving.id);
    if (why) throw new Error(why);
    const transferee = healthy.find((member) => member !== leaving);
    if (transferee && voters.some(({ member, status }) => member === leaving && status?.leads)) {
      await clientOf(leaving)?.moveLeader(transferee, signal);
      call.progress(`${transferee.name} leads now`);
    }
    await etcd.remove(leaving, signal);
  });
}
