export interface Member {
  /** Sixty-four bits, so never a number. */
  readonly id: string;
  /** Empty until the member has started. */
  readonly name: string;
  readonly peerUrl: string;
  readonly votes: boolean;
}

export const quorum = (voters: number): number => Math.floor(voters / 2) + 1;

/** How many more healthy voters can fail. Negative once quorum is lost. */
export const margin = (voters: number, healthy: number): number => healthy - quorum(voters);

/** As etcd's logs and etcdctl show it. */
export const describeMember = ({ id, name, peerUrl }: Member): string =>
  `${name || "an unstarted member"} (${BigInt(id).toString(16)}, ${peerUrl})`;
