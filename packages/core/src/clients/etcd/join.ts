import { type Call, waitFor } from "@quorate/sdk/internal";
import type { Member } from "../../cluster/quorum.ts";
import type { EtcdClient } from "./client.ts";

type Membership = Pick<EtcdClient, "members" | "addLearner" | "promote" | "remove">;

interface Joiner {
  readonly name: string;
  readonly peerUrl: string;
  hasData(): Promise<boolean>;
  assertRuns(): Promise<void>;
  /** Starts etcd with exactly these members, and returns once it answers. */
  start(members: readonly Member[]): Promise<void>;
}

/**
 * Makes the joiner a voter, by way of a learner. Each try first asks etcd how far it got, so this takes up a join
 * that was interrupted at any point, and survives a change that was committed but not acknowledged.
 */
export async function joinEtcd(voter: () => Promise<Membership>, joiner: Joiner, call: Call): Promise<void> {
  const { signal } = call;
  const look = async (): Promise<{ etcd: Membership; members: Member[]; member: Member | undefined }> => {
    const etcd = await voter();
    const members = await etcd.members("agreed", signal);
    return { etcd, members, member: members.find(({ peerUrl }) => peerUrl === joiner.peerUrl) };
  };

  // etcd refuses a new member until every voter has been connected for 5 s.
  const members = await waitFor(`etcd to take ${joiner.name} as a learner`, call, async () => {
    const { etcd, members, member } = await look();
    // A learner that has run and then lost its data cannot resume under the same id.
    const stale = member && !member.votes && member.name !== "" && !(await joiner.hasData());
    if (member && !stale) return members;
    if (member) await etcd.remove(member, signal);
    await etcd.addLearner(joiner.peerUrl, signal);
    return (await look()).members;
  });

  // Starting a voter again would restart it, with the members of today in its manifest.
  if (members.some(({ peerUrl, votes }) => peerUrl === joiner.peerUrl && votes)) return;
  call.progress("is a learner");
  await joiner.start(members);

  await waitFor(
    `etcd to promote ${joiner.name}`,
    call,
    async () => {
      const { etcd, member } = await look();
      if (!member) throw new Error("someone has removed its learner");
      if (member.votes) return;
      // etcd also promotes a learner that caught up and then died, which may cost quorum.
      await joiner.assertRuns();
      await etcd.promote(member, signal);
    },
    { everyMs: 100 },
  );
}
