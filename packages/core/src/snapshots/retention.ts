import type { Snapshot } from "@quorate/sdk/internal";
import type { ClusterRecord } from "../cluster/record.ts";

const SCHEDULED_KEPT = 10;
const PRECAUTIONS_KEPT = 3;
const DAY_MS = 86_400_000;

/** The snapshots to prune. `snapshots` must be sorted newest first. */
export function expired<Kept extends Pick<Snapshot, "clusterId" | "reason" | "uploaded" | "takenAt">>(
  snapshots: readonly Kept[],
  { id, spec, operation, rebuild: recovery }: ClusterRecord,
  now: number,
): Kept[] {
  // Prune nothing until a restore or recovery has succeeded: it, or a retry, may need any of them.
  if (recovery || (["restore", "recover"].includes(operation.kind) && operation.state !== "succeeded")) return [];
  const past = (kept: number, wanted: string): Kept[] =>
    snapshots
      .filter(({ clusterId, reason, uploaded }) => clusterId === id && reason === wanted && !uploaded)
      .slice(kept);
  return [
    ...past(spec.snapshots?.keep ?? SCHEDULED_KEPT, "schedule"),
    ...past(PRECAUTIONS_KEPT, "removal"),
    // An upgrade through several minors takes one for each, and the first must outlast it.
    ...[...past(PRECAUTIONS_KEPT, "upgrade"), ...past(PRECAUTIONS_KEPT, "restore")].filter(
      ({ takenAt }) => now - Date.parse(takenAt) > DAY_MS,
    ),
  ];
}
