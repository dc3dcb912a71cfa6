// When the next scheduled snapshot is due.
import type { Snapshot } from "@quorate/sdk/internal";

const RETRY_MS = { first: 60_000, longest: 3_600_000 } as const;

/** Ignores snapshots of an earlier cluster of the same name, and those that a wrong clock dated in the future. */
export function nextDue(snapshots: readonly Snapshot[], clusterId: string, everyMs: number, now: number): number {
  const taken = snapshots
    .filter((snapshot) => snapshot.clusterId === clusterId && snapshot.reason === "schedule")
    .map(({ takenAt }) => Date.parse(takenAt))
    .filter((time) => time <= now);
  return Math.max(now, ...taken.map((time) => time + everyMs));
}

export const retryAfter = (failures: number, everyMs: number): number =>
  Math.min(Math.min(everyMs, RETRY_MS.first) * 2 ** (failures - 1), RETRY_MS.longest);
