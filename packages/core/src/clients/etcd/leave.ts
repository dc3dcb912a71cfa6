import { type Call, waitFor } from "@quorate/sdk/internal";
import { type Member, whyNotRemove } from "../../cluster/quorum.ts";
import type { EtcdClient } from "./client.ts";

interface Departure {
  readonly name: string;
  readonly peerUrl: string;
  /** A voter other than the one that leaves. */
  other(): Promise<EtcdClient>;
  /** `undefined` for a member that is not one of the cluster's servers. */
  clientOf(member: Member): EtcdClient | undefined;
}

/** Each try asks every voter how it is, so no removal rests on the plan's older view. */
export function leaveEtcd({ name, peerUrl, other, clientOf }: Departure, call: Call): Promise<void> {
  const { signal } = call;
  return waitFor(`etcd to let ${name} go`, call, async () => {
    const etcd = await other();
    const members = await etcd.members("agreed", signal);
    const leaver = members.find((member) => member.peerUrl === peerUrl);
    if (!leaver) return;

    const asked = members
      .filter(({ votes }) => votes)
      .map(async (member) => ({
        member,
        status: await clientOf(member)
          ?.status(signal)
          .catch(() => undefined),
      }));
    const voters = await Promise.all(asked);
    const why = whyNotRemove(
      new Map(voters.map(({ member, status }) => [member.name || member.id, status?.errors.length === 0])),
      leaver.name || leaver.id,
    );
    if (why) throw new Error(why);

    const heir = voters.find(({ member, status }) => member !== leaver && status?.errors.length === 0)?.member;
    if (heir && voters.some(({ member, status }) => member === leaver && status?.leads)) {
      await clientOf(leaver)?.moveLeader(heir, signal);
      call.progress(`${heir.name} leads now`);
    }
    await etcd.remove(leaver, signal);
  });
}
