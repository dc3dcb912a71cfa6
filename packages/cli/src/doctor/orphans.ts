import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { EngineCluster } from "@quorate/driver-docker/doctor";
import { driverFolder } from "@quorate/sdk/internal";
import { plural } from "../render/terminal.ts";
import { type Check, graded } from "./check.ts";

/** A path that cannot be checked, such as another user's, is assumed to exist. */
function mayExist(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    return true;
  }
}

/** The clusters in Docker that belong neither to this daemon nor to another `QUORATE_HOME` on this machine. */
export function orphansAmong(
  clusters: readonly EngineCluster[],
  ids: readonly string[],
  home: string,
): EngineCluster[] {
  const belongsToAnotherHome = (folder?: string): boolean =>
    folder !== undefined && folder !== driverFolder(home, "docker") && mayExist(resolve(folder, "../.."));
  return clusters.filter(({ id, folder }) => !ids.includes(id) && !belongsToAnotherHome(folder));
}

export function describeOrphan({ name, running, objects }: EngineCluster): string {
  const counts = ["container", "network", "volume"].flatMap((kind) => {
    const count = objects.filter((object) => object.startsWith(kind)).length;
    return count > 0 ? plural(count, kind) : [];
  });
  return `${name} (${counts.join(", ")}${running ? ", and it is running" : ""})`;
}

export const orphanCheck = (orphans: readonly EngineCluster[]): Check =>
  graded(
    "leftovers",
    orphans.length > 0 ? "warning" : "ok",
    orphans.length > 0 ? `the daemon has no record of ${orphans.map(describeOrphan).join(", ")}` : "none",
    orphans.some(({ running }) => running)
      ? "`quorate adopt` takes over a running one. `quorate doctor --prune --running` removes them all."
      : "`quorate doctor --prune` removes them.",
  );
