import { expect, test } from "vitest";
import { builtCluster } from "../cluster/cluster.fixture.ts";
import { whyNotEtcd, whyNotUpgrade } from "./versions.ts";

const record = builtCluster({ kubernetes: { version: "v1.33.4" } });

test.each([
  ["v1.33.4", undefined],
  ["v1.33.10", undefined],
  ["v1.34", undefined],
  ["v1.34.0-rc.1", undefined],
  ["v1.35.0", "skipped-minor"],
  ["v1.33.3", "downgrade"],
  ["v1.32", "downgrade"],
])("from v1.33.4 to %s: %s", (version, code) => {
  expect(whyNotUpgrade(record, version)?.problem.code).toBe(code);
});

test("an upgrade must end before the next begins", () => {
  const upgrading = { ...record, roll: { from: "v1.32.1" } };
  expect(whyNotUpgrade(upgrading, "v1.33.4")).toBeUndefined();
  expect(whyNotUpgrade(upgrading, "v1.34.3").problem.hint).toContain("--kubernetes-version v1.33.4");
});

test.each([
  [["3.5.21"], "3.5.26-0", undefined],
  [["3.5.26", "3.5.27"], ":3.6.5-0", undefined],
  [["3.5.26", "3.6.5"], "_3.6.5-0.tar", undefined],
  [["3.6.4"], "v3.6.5", undefined],
  [["3.5.16"], ".tar", undefined],
  [["3.5.26", "3.5.24"], "3.6.5-0", "It must run 3.5.26"],
  [["3.5.26", "3.6.5"], "3.5.26-0", "cannot go from 3.6.5 to 3.5.26"],
  [["3.5.26"], "3.7.0-0", "cannot go from 3.5.26 to 3.7.0"],
])("etcd from %j to %s: %s", (running, wanted, why) => {
  expect(whyNotEtcd(running, wanted)?.message).toEqual(why && expect.stringContaining(why));
});
