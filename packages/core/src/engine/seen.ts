// The phase in which a cluster was last seen, which its record keeps for `list` and for the next daemon.
import { observedPhase } from "../cluster/health.ts";
import type { Observation } from "../cluster/observation.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import type { Store } from "../store/store.ts";

type Seen = NonNullable<ClusterRecord["seen"]>;

export const seenNow = (record: ClusterRecord, observed: Observation): Seen => ({
  phase: observedPhase(record, observed),
  at: new Date().toISOString(),
});

/** Unless another operation has begun since. It is no loss if the cluster has gone meanwhile, or the disk is full. */
export async function keepSeen(store: Store, { name, operation }: ClusterRecord, seen: Seen): Promise<void> {
  await store
    .update(name, (latest) => (latest.operation.id === operation.id ? { ...latest, seen } : latest))
    .catch(() => undefined);
}
