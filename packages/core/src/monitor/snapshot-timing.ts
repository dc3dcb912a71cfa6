// When the next scheduled snapshot is due.
import type { FullSpec, Snapshot } from "@quorate/sdk/internal";
import type { ClusterRecord } from "../cluster/record.ts";

/** `spaced` keeps refused logins under fail2ban's and pam_faillock's defaults. */
const RETRY_MS = { first: 60_000, spaced: 900_000, longest: 3_600_000 } as const;

/** The user has asked for no schedule, and for no copies. */
const isDefaultSchedule = ({ snapshots }: FullSpec): boolean =>
  !(snapshots?.every || snapshots?.s3 || snapshots?.folder);

/**
 * Ignores snapshots of an earlier cluster of the same name, and times that a wrong clock put in the future. The default
 * schedule counts from the cluster's creation, so that a short-lived cluster leaves no snapshot behind.
 */
export function nextDue(
  snapshots: readonly Snapshot[],
  { id, spec, createdAt }: ClusterRecord,
  everyMs: number,
  now: number,
): number {
  const taken = snapshots.flatMap(({ clusterId, reason, takenAt }) =>
    clusterId === id && reason === "schedule" ? takenAt : [],
  );
  const times = [...taken, ...(isDefaultSchedule(spec) ? [createdAt] : [])].map((time) => Date.parse(time));
  return Math.max(now, ...times.filter((time) => time <= now).map((time) => time + everyMs));
}

export const retryAfter = (failures: number, everyMs: number, spaced: boolean): number =>
  Math.min((spaced ? RETRY_MS.spaced : Math.min(everyMs, RETRY_MS.first)) * 2 ** (failures - 1), RETRY_MS.longest);
