import { type DrillReport, formatDuration } from "@quorate/sdk/internal";
import { fittedTable } from "./table.ts";

export function describeDrill({ rounds }: DrillReport): string {
  const rows = rounds.map(({ server, leader, longestGapMs, resumed, acknowledged, lost }) => [
    leader ? `${server} (leader)` : server,
    resumed ? formatDuration(longestGapMs) : "until it was back",
    String(acknowledged),
    String(lost),
  ]);
  return rows.length === 0 ? "" : fittedTable([["SERVER DOWN", "WITHOUT WRITES", "ACKNOWLEDGED", "LOST"], ...rows]);
}
