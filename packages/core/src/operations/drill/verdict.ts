import { type DrillRound, formatDuration } from "@quorate/sdk/internal";

/** Why the round shows that the cluster is not highly available, if it does. `lastError` is the last failed write's. */
export function verdictOn(
  { server, resumed, longestGapMs, lost }: DrillRound,
  limitMs: number,
  lastError: string,
): { readonly why: string; readonly hint: string } | undefined {
  if (lost > 0)
    return {
      why: `after ${server} was down, acknowledged writes are missing: ${lost}`,
      hint: "Unless something deleted the ConfigMaps named quorate-drill-*, a disk does not keep what it has synced.",
    };
  if (!resumed)
    return {
      why: `with ${server} down, no write got through for ${formatDuration(limitMs)} (${lastError})`,
      hint: `${server} is back. Check that the load balancer knows every server, and drops one whose /readyz fails.`,
    };
  if (longestGapMs <= limitMs) return undefined;
  return {
    why: `as ${server} came back, no write got through for ${formatDuration(longestGapMs)} (${lastError})`,
    hint: "Check that the load balancer waits for a server's /readyz, and look for elections in etcd's log.",
  };
}
