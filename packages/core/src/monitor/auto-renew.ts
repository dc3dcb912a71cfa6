// When the daemon renews a cluster's certificates unasked.
import type { Expiry } from "../cluster/observation.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { hasOtherRollout } from "../cluster/rollout.ts";

const LONGEST_PAUSE_MS = 60 * 60_000;

/** After a renewal that has failed or was refused. */
export const renewalPause = (marginMs: number): number => Math.min(LONGEST_PAUSE_MS, marginMs / 4);

/** The certificate that makes a renewal due. A renewal that has not helped is not tried again for a while. */
export function dueForRenewal(
  { operation, roll }: ClusterRecord,
  [first]: readonly Expiry[],
  marginMs: number,
  now: number,
): Expiry | undefined {
  const renewing = operation.kind === "renew";
  const pauseMs = operation.state === "succeeded" ? marginMs / 2 : renewalPause(marginMs);
  if (renewing && now - Date.parse(operation.endedAt ?? operation.startedAt) < pauseMs) return undefined;
  return first && (roll?.renews || Date.parse(first.expiresAt) - now <= marginMs) ? first : undefined;
}

/** A renewal would carry on with whatever is unfinished, and somebody must look at that. */
export const isHeldBack = (record: ClusterRecord): boolean =>
  hasOtherRollout(record, "renew") || record.authorities?.rotation !== undefined;
