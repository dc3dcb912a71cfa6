export interface Member {
  /** A 64-bit integer in decimal, which is too large for a `number`. */
  readonly id: string;
  /** Empty until the member has started. */
  readonly name: string;
  readonly peerUrl: string;
  readonly votes: boolean;
}

/** What a member reports about itself, with or without quorum. */
export interface MemberReport {
  readonly version: string;
  readonly knowsLeader: boolean;
  readonly revision: number;
  readonly databaseBytes: number;
  /** Cluster-wide alarms, such as `NOSPACE`. */
  readonly alarms: readonly string[];
}

export const quorum = (voters: number): number => Math.floor(voters / 2) + 1;

/** How many more healthy voters can fail. Negative once quorum is lost. */
export const margin = (voters: number, healthy: number): number => healthy - quorum(voters);

/** The member's id as etcd's logs and etcdctl show it. */
export const hexId = ({ id }: Member): string => BigInt(id).toString(16);

export const describeMember = (member: Member): string =>
  `${member.name || "an unstarted member"} (${hexId(member)}, ${member.peerUrl})`;

/** Why removing this voter is unsafe, if it is. `voters` maps each voter to whether it is healthy. */
export function whyNotRemove(voters: ReadonlyMap<string, boolean>, leaving: string): string | undefined {
  const down = [...voters].filter(([, healthy]) => !healthy).map(([name]) => name);
  if (margin(voters.size, voters.size - down.length) < 0) return `etcd has no quorum, with ${down.join(", ")} down`;
  if (!voters.has(leaving)) return undefined;
  const othersDown = down.filter((name) => name !== leaving);
  if (margin(voters.size - 1, voters.size - 1 - othersDown.length) >= 0) return undefined;
  return othersDown.length > 0
    ? `etcd would lose quorum, with ${othersDown.join(", ")} down`
    : "it is etcd's only voter";
}
