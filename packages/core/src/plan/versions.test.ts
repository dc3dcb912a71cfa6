import { expect, test } from "vitest";
import { builtCluster } from "../cluster/cluster.fixture.ts";
import { etcdWay, whyNotUpgrade } from "./versions.ts";

const record = builtCluster({ kubernetes: { version: "v1.33.4" } });

test.each([
  ["v1.33.4", undefined],
  ["v1.33.10", undefined],
  ["v1.34", undefined],
  ["v1.34.0-rc.1", undefined],
  ["v1.35.0", undefined],
  ["v1.33.3", "downgrade"],
  ["v1.32", "downgrade"],
])("from v1.33.4 to %s: %s", (version, code) => {
  expect(whyNotUpgrade(record, version)?.problem.code).toBe(code);
});

test("an unfinished upgrade can go on, and further, but not back", () => {
  const upgrading = { ...record, roll: { from: "v1.32.1" } };
  expect(whyNotUpgrade(upgrading, "v1.33.4")).toBeUndefined();
  expect(whyNotUpgrade(upgrading, "v1.34.3")).toBeUndefined();
  expect(whyNotUpgrade(upgrading, "v1.32.1").problem.hint).toContain("--kubernetes-version v1.33.4");
});

const OFFERED = ["3.5.24-0", "3.5.32-0", "3.5.36-0", "3.6.8-0", "3.6.13-0", "3.7.0-0", "latest"];

test.each([
  [["3.5.21"], "3.5.26-0", ["3.5.26-0"]],
  [["3.5.26", "3.5.27"], "3.6.5-0", ["3.6.5-0"]],
  [["3.5.26", "3.6.5"], "3.6.5-0", ["3.6.5-0"]],
  [["3.6.4"], "v3.6.5", ["v3.6.5"]],
  [["3.5.16"], "latest", ["latest"]],
  [[], "3.7.0-0", ["3.7.0-0"]],
  [["3.5.26", "3.5.24"], "3.6.5-0", ["3.5.36-0", "3.6.5-0"]],
  [["3.6.8"], "3.7.0-0", ["3.6.13-0", "3.7.0-0"]],
  [["3.6.11"], "3.7.0-0", ["3.7.0-0"]],
])("etcd goes from %j to %s by %j", (running, wanted, way) => {
  expect(etcdWay("v1.35.0", running, wanted, OFFERED)).toEqual(way);
});

test.each([
  ["v1.34.0", ["3.5.26", "3.5.24"], "3.6.5-0", "until it has run 3.5.26"],
  ["v1.37.0", ["3.6.8"], "3.7.0-0", "until it has run 3.6.11"],
  ["v1.34.0", ["3.5.26", "3.6.5"], "3.5.26-0", "cannot go from 3.6.5 to 3.5.26"],
  ["v1.37.0", ["3.5.26"], "3.7.0-0", "cannot go from 3.5.26 to 3.7.0"],
  ["v1.36.0", [], "3.5.36-0", "Kubernetes v1.36.0 cannot run etcd 3.5.36"],
])("under %s and with no step, etcd cannot go from %j to %s", (kubernetes, running, wanted, why) => {
  expect(() => etcdWay(kubernetes, running, wanted, [wanted])).toThrow(why);
});

test("a step through etcd 3.5 comes too late under Kubernetes 1.36", () => {
  expect(() => etcdWay("v1.36.0", ["3.5.16"], "3.6.8-0", OFFERED)).toThrow("cannot run etcd 3.5.36");
});
