import { afterEach, expect, test, vi } from "vitest";
import { kubeletConfiguration } from "./kubelet.ts";
import { brokenByPartialSpec, brokenRules } from "./rules.ts";
import { endOfLifeOf, exactVersion, pastEndOfLife, untestedNote } from "./versions.ts";

afterEach(() => vi.useRealTimers());

test("a minor stands for a known patch, and any full version for itself", () => {
  expect(["v1.35", "v1.35.99", "v1.99.0"].map(exactVersion)).toEqual(["v1.35.12", "v1.35.99", "v1.99.0"]);
  expect(() => exactVersion("v1.99")).toThrow("needs a full Kubernetes version");
});

test("only a minor after the table's is untested, and its end of life is unknown", () => {
  expect(["v1.33.4", "v1.37.99", "v1.38.0"].flatMap(untestedNote)).toEqual([expect.stringContaining("v1.38.0")]);
  expect(endOfLifeOf("v1.38.0")).toBeUndefined();
});

test.each([
  ["2026-10-27T23:59Z", "v1.34.3", undefined],
  ["2026-10-28T00:00Z", "v1.34.3", "v1.36"],
  ["2027-06-28T12:00Z", "v1.36.8", undefined],
  ["2027-06-29T12:00Z", "v1.34.3", "v1.37"],
  ["2027-10-29T12:00Z", "v1.37.3", "v1.38.0"],
])("at %s, a cluster of %s should go to %s", (now, version, next) => {
  vi.setSystemTime(now);
  expect(pastEndOfLife(version, "demo")?.hint).toBe(
    next && `Run \`quorate upgrade demo --kubernetes-version ${next}\`.`,
  );
});

test.each([
  ["v1.35.12", ["memoryReservationPolicy", "tlsCurvePreferences", "defaultPodSysctls"]],
  ["v1.36", ["defaultPodSysctls"]],
  ["v1.37.0", []],
  [undefined, []],
])("the kubelet of %s lacks the keys %j", (version, keys) => {
  const settings = { memoryReservationPolicy: "None", tlsCurvePreferences: [29], defaultPodSysctls: { "net.a": 1 } };
  const kubeadm = { kubeletConfiguration: kubeletConfiguration.parse(settings) };
  for (const rules of [brokenRules, brokenByPartialSpec])
    expect(rules({ name: "a", kubernetes: { version }, kubeadm }).map(({ path }) => path.at(-1))).toEqual(keys);
});
