import { expect, test } from "vitest";
import { nextDue, retryAfter } from "./snapshot-timing.ts";

const taken = (at, more) => ({ clusterId: "id", reason: "schedule", takenAt: new Date(at).toISOString(), ...more });
const cluster = (snapshots, at = 990) => ({ id: "id", spec: { snapshots }, createdAt: new Date(at).toISOString() });

test.each([
  ["an interval after the last", [taken(970), taken(870)], 1070],
  ["at once with none", [], 1000],
  ["at once, and once, after a long absence", [taken(5)], 1000],
  [
    "whatever was saved by hand, or of a namesake",
    [taken(990, { reason: "request" }), taken(990, { clusterId: "old" })],
    1000,
  ],
  ["whatever a wrong clock has left", [taken(99_000), taken(950)], 1050],
])("is due %s", (_when, snapshots, due) => {
  expect(nextDue(snapshots, cluster({ every: "1h" }), 100, 1000)).toBe(due);
});

test.each([
  [undefined, 990, 1090],
  [{ keep: 3 }, 990, 1090],
  [undefined, 5, 1000],
  [undefined, 99_000, 1000],
  [{ folder: "/mnt" }, 990, 1000],
  [{ s3: { bucket: "b" } }, 990, 1000],
])("with %j and a creation at %i, the first is due at %i", (snapshots, created, due) => {
  expect(nextDue([], cluster(snapshots, created), 100, 1000)).toBe(due);
});

test("tries again ever more slowly, and at least hourly", () => {
  expect([1, 2, 3, 7, 2000].map((failures) => retryAfter(failures, 86_400_000) / 60_000)).toEqual([1, 2, 4, 60, 60]);
  expect(retryAfter(2, 10_000)).toBe(20_000);
});
