// The observations that plans are made from.
import { type Call, problemOf, sleep, within } from "@quorate/sdk/internal";
import { listReleases } from "../clients/kube/releases.ts";
import type { Observation } from "../cluster/observation.ts";
import { quorum } from "../cluster/quorum.ts";
import { hasLeader } from "../plan/diagnosis.ts";
import { votingServers } from "../plan/refusals.ts";
import type { Session } from "../session/session.ts";
import { observe } from "./observe.ts";

const OBSERVE_WITHIN_MS = 2 * 60_000;
const ELECTION_MS = 3000;

async function withReleases(session: Session, observed: Observation, signal: AbortSignal): Promise<Observation> {
  if (!session.record.spec.charts?.length || !observed.kubeNodes) return observed;
  const listing = session.anyKube(signal).then((kube) => listReleases(kube, signal));
  return { ...observed, releases: await listing.catch(() => undefined) };
}

/** Tries twice, since a connection may drop during the observation. */
export function observeForPlan(session: Session, call: Call): Promise<Observation> {
  const once = (): Promise<Observation> =>
    within(OBSERVE_WITHIN_MS * session.timeoutScale, call.signal, async (signal) =>
      withReleases(session, await observe(session, "planning", { ...call, signal }), signal),
    );
  return once().catch((error: unknown) => (problemOf(error).retryable ? once() : Promise.reject(error)));
}

/** A member whose peers have just died still reports a leader until its election timeout, so this waits that long. */
export async function observeAfterElection(session: Session, call: Call): Promise<Observation> {
  const observed = await observeForPlan(session, call);
  const nodes = [...observed.nodes.values()];
  const led = nodes.filter(hasLeader).length;
  const voters = votingServers(session.record, observed).length;
  if (led === 0 || (led >= quorum(voters) && nodes.some(({ etcd }) => etcd?.leads))) return observed;
  await sleep(ELECTION_MS * session.timeoutScale, call.signal);
  return observeForPlan(session, call);
}
