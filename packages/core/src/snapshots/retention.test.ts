import { expect, test } from "vitest";
import { builtCluster } from "../cluster/cluster.fixture.ts";
import { expired } from "./retention.ts";

const HOUR = 3_600_000;
const NOW = Date.parse("2026-01-05T00:00:00Z");

/** One for each of the last hours, newest first. */
const hourly = (count, reason, more = {}) =>
  Array.from({ length: count }, (_, age) => ({
    id: `${reason} ${age}`,
    clusterId: "id",
    reason,
    takenAt: new Date(NOW - age * HOUR).toISOString(),
    ...more,
  }));
const gone = (snapshots, record = builtCluster()) => expired(snapshots, record, NOW).map(({ id }) => id);

test("keeps the newest ten scheduled ones, or as many as the spec says", () => {
  expect(gone(hourly(12, "schedule"))).toEqual(["schedule 10", "schedule 11"]);
  expect(gone(hourly(3, "schedule"), builtCluster({ snapshots: { keep: 2 } }))).toEqual(["schedule 2"]);
});

test("keeps three of each precaution, and a day's worth of those before upgrades and restores", () => {
  const snapshots = [...hourly(4, "removal"), ...hourly(26, "upgrade"), ...hourly(26, "restore")];
  expect(gone(snapshots)).toEqual(["removal 3", "upgrade 25", "restore 25"]);
});

test("keeps all that the user saved or uploaded, and all of an earlier cluster of the name", () => {
  const snapshots = [
    ...hourly(20, "request"),
    ...hourly(20, "schedule", { uploaded: true }),
    ...hourly(20, "schedule", { clusterId: "earlier" }),
    ...hourly(10, "schedule"),
  ];
  expect(gone(snapshots)).toEqual([]);
});

test.each([
  ["restore", "running", 0],
  ["recover", "failed", 0],
  ["restore", "succeeded", 2],
])("after a %s that is %s, removes %i", (kind, state, count) => {
  expect(gone(hourly(12, "schedule"), { ...builtCluster(), operation: { kind, state } })).toHaveLength(count);
});

test("keeps all while a restore is left for another operation to finish", () => {
  expect(gone(hourly(12, "schedule"), { ...builtCluster(), rebuild: { snapshot: "schedule 11" } })).toEqual([]);
});
