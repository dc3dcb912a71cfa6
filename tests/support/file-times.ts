import { relative } from "node:path";
import type { Reporter } from "vitest/node";

const SHORTEST_MS = 1000;

/** Ends a run with the time of each file, hooks included, and the longest first. */
export const fileTimes: Reporter = {
  onTestRunEnd(files) {
    const times = files
      .map((file) => ({ path: relative(".", file.moduleId), ms: file.diagnostic().duration }))
      .filter(({ ms }) => ms >= SHORTEST_MS)
      .sort((a, b) => b.ms - a.ms);
    for (const { path, ms } of times) console.log(`${(ms / 1000).toFixed(0).padStart(6)} s  ${path}`);
  },
};
