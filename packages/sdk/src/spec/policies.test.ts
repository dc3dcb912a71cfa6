import { expect, test } from "vitest";
import { z } from "zod";
import { renewalMarginOf } from "./certificates.ts";
import { checkSpec } from "./check.ts";
import { repairPolicyOf, snapshotIntervalOf } from "./policies.ts";

const HOUR = 3_600_000;
const driver = { name: "docker", supplies: "equipped", settings: z.object({}), machineSettings: z.object({}) };
const check = (policies) => checkSpec({ name: "demo", ...policies }, { driver, names: ["docker"] });

test.each([
  ["90s", 90],
  ["1h30m", 5400],
  ["1h 30min", 5400],
  ["1.5 hours", 5400],
  ["2d", 172_800],
  ["1 week", 604_800],
])("reads %s, and stores it as it was written", (every, seconds) => {
  const { spec } = check({ snapshots: { every } });
  expect([spec.snapshots.every, snapshotIntervalOf(spec)]).toEqual([every, seconds * 1000]);
});

test.each([6, false, "", "9s", "400d", "6 months", "500ms", "-1h", "6h!", "daily"])("refuses every: %j", (every) => {
  expect(check({ snapshots: { every } }).issues).toMatchObject([
    {
      path: ["snapshots", "every"],
      message: expect.stringContaining("from 10s to 365d"),
      hint: expect.stringContaining("never"),
    },
  ]);
});

test("fills in the terms that are left out", () => {
  expect(repairPolicyOf(check({ autoRepair: true }).spec)).toEqual({ afterMs: 600_000, atMost: 2, perMs: 3_600_000 });
  expect(repairPolicyOf(check({ autoRepair: { atMost: "1" } }).spec)).toMatchObject({ afterMs: 600_000, atMost: 1 });
});

test.each([
  [{}, 6 * HOUR],
  [{ snapshots: { keep: 3 } }, 6 * HOUR],
  [{ autoRepair: false, snapshots: { every: "never" }, certificates: { renewBefore: "never" } }, undefined],
])("%j restarts nothing, and has the snapshot interval %s", (policies, every) => {
  const { spec } = check(policies);
  expect([repairPolicyOf(spec), renewalMarginOf(spec), snapshotIntervalOf(spec)]).toEqual([
    undefined,
    undefined,
    every,
  ]);
});

test.each([
  [undefined, 720],
  ["43800h", 720],
  ["24h", 8],
])("`auto` renews certificates that are valid for %s with %i hours left", (certificateValidityPeriod, hours) => {
  const kubeadm = certificateValidityPeriod && { clusterConfiguration: { certificateValidityPeriod } };
  expect(renewalMarginOf(check({ certificates: { renewBefore: "auto" }, kubeadm }).spec)).toBe(hours * HOUR);
});

test.each([
  ["yes", ["autoRepair"], /true or false or a mapping/],
  [{ after: 5 }, ["autoRepair", "after"], /duration/],
  [{ after: 600 }, ["autoRepair", "after"], /duration/],
  [{ grace: "5m" }, ["autoRepair", "grace"], /unknown key/],
])("refuses autoRepair: %j", (autoRepair, path, message) => {
  expect(check({ autoRepair }).issues).toMatchObject([{ path, message: expect.stringMatching(message) }]);
});
