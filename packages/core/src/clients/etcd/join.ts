import { type Call, waitFor } from "@quorate/sdk/internal";
import type { Member } from "../../cluster/quorum.ts";
import type { EtcdClient } from "./client.ts";

type Membership = Pick<EtcdClient, "members" | "addLearner" | "promote" | "remove">;

interface NewMember {
  readonly name: string;
  readonly peerUrl: string;
  hasData(): Promise<boolean>;
  assertRuns(): Promise<void>;
  /** Starts etcd with exactly these members, and returns once it answers. */
  start(members: readonly Member[]): Promise<void>;
}

/**
 * Adds a member as a learner, and promotes it. Each attempt first reads etcd's member list, so this resumes a join that
 * was interrupted at any point, and survives a change that was committed but not acknowledged.
 */
export async function joinEtcd(voter: () => Promise<Membership>, added: NewMember, call: Call): Promise<void> {
  const { signal } = call;
  const readMembers = async (): Promise<{ etcd: Membership; members: Member[]; member: Member | undefined }> => {
    const etcd = await voter();
    const members = await etcd.members("agreed", signal);
    return { etcd, members, member: members.find(({ peerUrl }) => peerUrl === added.peerUrl) };
  };

  // etcd refuses a new member until every voter has been connected for 5 s.
  const members = await waitFor(`etcd to take ${added.name} as a learner`, call, async () => {
    const { etcd, members, member } = await readMembers();
    // A learner that has run and then lost its data cannot resume under the same id.
    const stale = member && !member.votes && member.name !== "" && !(await added.hasData());
    if (member && !stale) return members;
    if (member) await etcd.remove(member, signal);
    await etcd.addLearner(added.peerUrl, signal);
    return (await readMembers()).members;
  });

  // It is a voter already. Starting it again would put the current member list in its manifest, and so restart it.
  if (members.some(({ peerUrl, votes }) => peerUrl === added.peerUrl && votes)) return;
  call.progress("is a learner");
  await added.start(members);

  const promote = async (): Promise<void> => {
    const { etcd, member } = await readMembers();
    if (!member) throw new Error("its learner was removed from etcd by someone else");
    if (member.votes) return;
    if (member.name === "") throw new Error("it has not announced itself");
    // etcd also promotes a learner that caught up and then died, which may cost quorum.
    await added.assertRuns();
    await etcd.promote(member, signal);
  };
  await waitFor(`etcd to promote ${added.name}`, call, promote, { everyMs: 100 });
}
