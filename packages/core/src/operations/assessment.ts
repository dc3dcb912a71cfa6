// What an operation would do and lose. It changes nothing.
import { type Call, type ReplyOf, sleep } from "@quorate/sdk/internal";
import type { Observed } from "../cluster/observed.ts";
import { quorum } from "../cluster/quorum.ts";
import type { ClusterRecord, Intent } from "../cluster/record.ts";
import { volumesOnly } from "../kube/volumes.ts";
import type { Session } from "../machine/session.ts";
import { isLed } from "../plan/diagnosis.ts";
import { votingServers } from "../plan/refusals.ts";
import { look } from "./world.ts";

const ELECTION_MS = 3000;

export interface Assessment {
  readonly plan: ReplyOf<"repair.plan">;
  readonly intent: Intent;
}

/** For an operation that removes no node. */
export const assessed = (
  { name, id }: ClusterRecord,
  { loss, ...rest }: Pick<Assessment["plan"], "steps" | "partial" | "findings"> & { loss: string | undefined },
  intent: Intent = {},
): Assessment => ({
  plan: { cluster: name, clusterId: id, removes: [], lostVolumes: [], loss: loss || null, ...rest },
  intent,
});

/** The PersistentVolumes that would go with these nodes, as far as the API can say. */
export const volumesLost = async (
  session: Session,
  observed: Observed,
  nodes: readonly string[],
  { signal }: Call,
): Promise<string[]> =>
  nodes.length > 0 && observed.kubeNodes ? volumesOnly(await session.anyKube(signal), nodes, signal) : [];

/** For an election's length after its peers have died, a member goes on naming its leader. */
export async function lookPastElection(session: Session, call: Call): Promise<Observed> {
  const observed = await look(session, call);
  const led = [...observed.nodes.values()].filter(isLed).length;
  const voters = votingServers(session.record, observed).length;
  if (led === 0 || (led >= quorum(voters) && [...observed.nodes.values()].some(({ etcd }) => etcd?.leads)))
    return observed;
  await sleep(ELECTION_MS * session.patience, call.signal);
  return look(session, call);
}
