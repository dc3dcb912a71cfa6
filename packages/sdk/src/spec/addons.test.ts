import { expect, test } from "vitest";
import { z } from "zod";
import { checkSpec } from "./check.ts";

const driver = { name: "docker", settings: z.object({}), machineSettings: z.object({}) };
const faultsOf = (spec, more = {}) =>
  (checkSpec({ name: "demo", ...spec }, { driver: { ...driver, ...more }, names: [] }).issues ?? []).map(
    ({ message }) => message,
  );
const pool = (...addresses) => ({ addons: { loadBalancer: { addresses } } });

test("the load balancer takes spans, CIDR ranges and single addresses of either family", () => {
  expect(
    faultsOf(pool("10.0.0.200-10.0.0.219", "10.0.0.220 - 10.0.0.221", "10.0.0.224/28", "10.0.0.9", "fd01::1-fd01::f")),
  ).toEqual([]);
});

test.each([
  [["10.0.0.200-219"], "is not a range of addresses"],
  [["10.0.0.1-fd00::1"], "is not a range of addresses"],
  [["10.0.0.0/33"], "is not a range of addresses"],
  [["10.0.0.9-10.0.0.8"], "ends before it begins"],
  [["10.243.255.0-10.244.0.0"], "overlaps the pod range"],
  [["10.100.0.1"], "overlaps the Service range"],
  [["10.0.0.0/28", "10.0.0.15"], "overlaps the earlier range"],
  [["fd01::/120"], "has no ipv4 range"],
  [[], "at least one"],
])("%j is refused: %s", (addresses, why) =>
  expect(faultsOf(pool(...addresses))).toEqual([expect.stringContaining(why)]),
);

test("on the user's hosts it needs addresses, and none may be the API's", () => {
  const hosts = { supplies: "borrowed", machineSettings: z.object({ host: z.string() }) };
  const on = (spec) => faultsOf({ servers: ["a"], api: { vip: "10.0.0.5" }, ...spec }, hosts);
  expect(on({ addons: { loadBalancer: true } })).toEqual([expect.stringContaining("needs addresses")]);
  expect(on(pool("10.0.0.0/24"))).toEqual([expect.stringContaining("`api.vip`")]);
});
