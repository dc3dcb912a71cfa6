import { expect, test } from "vitest";
import { describeSuccess } from "../operation/outcome.ts";
import { describeStatus } from "../render/status.ts";
import { describeChecks } from "./check.ts";
import { statusChecks } from "./cluster.ts";

const READY = {
  name: "demo",
  phase: "Ready",
  driver: "docker",
  faultTolerance: 1,
  quorum: true,
  operation: { kind: "create", state: "succeeded" },
  ...{ nodes: [], addons: [], alarms: [], certificates: [], problems: [], notes: [], advice: null },
};
const problems = ["scheduled snapshots fail", "CoreDNS's Deployment is gone"];

test("a cluster that is Ready fails on each of its problems, with the advice once", () => {
  const status = { ...READY, problems, advice: "Run `quorate repair demo`." };
  expect(describeChecks(statusChecks(status)).split("\n")).toEqual([
    "ok       demo: Ready, fault tolerance 1",
    "failed   demo: scheduled snapshots fail",
    "failed   demo: CoreDNS's Deployment is gone",
    "         Run `quorate repair demo`.",
  ]);
  expect(describeStatus(status)).toContain("Problem: scheduled snapshots fail");
});

test("create, status and doctor warn of a version past its end of life, and give the upgrade", () => {
  const status = { ...READY, kubernetesVersion: "v1.33.4" };
  const warning = /v1.33.4 .*end of life on 2026-06-28\W+Run `quorate upgrade demo --kubernetes-version v1/;
  expect(describeSuccess({ kind: "create", steps: 1, startedAt: "2027-01-01" }, status)).toMatch(warning);
  expect(describeStatus(status)).toMatch(warning);
  expect(describeChecks(statusChecks(status))).toMatch(warning);
  expect(statusChecks(status).map(({ state }) => state)).toEqual(["ok", "warning"]);
});

test.each([
  [{}, ["ok"]],
  [{ phase: "Unavailable" }, ["failed"]],
  [{ phase: "Stopped", problems }, ["warning", "warning", "warning"]],
  [{ phase: "Updating", problems, operation: { kind: "scale", state: "running" } }, ["warning", "warning", "warning"]],
])("%j is graded %j", (status, states) => {
  expect(statusChecks({ ...READY, ...status }).map(({ state }) => state)).toEqual(states);
});
