import { expect, test } from "vitest";
import { familiesOf, type Network, network, rangesOf } from "./network.ts";
import { ranges } from "./rules.ts";

const [PODS4, PODS6, SERVICES4, SERVICES6] = ["10.244.0.0/16", "fd00:10:244::/56", "10.96.0.0/12", "fd00:10:96::/112"];

test.each<[Network, string[], string, string]>([
  [{}, ["ipv4"], PODS4, SERVICES4],
  [{ ipFamily: "ipv6" }, ["ipv6"], PODS6, SERVICES6],
  [{ ipFamily: "dual" }, ["ipv4", "ipv6"], `${PODS4},${PODS6}`, `${SERVICES4},${SERVICES6}`],
  [
    { ipFamily: "dual", podCIDR: "fd01::/48,10.1.0.0/16" },
    ["ipv6", "ipv4"],
    "fd01::/48,10.1.0.0/16",
    `${SERVICES6},${SERVICES4}`,
  ],
  [
    { ipFamily: "dual", serviceCIDR: "10.1.0.0/16,fd01::/112" },
    ["ipv4", "ipv6"],
    `${PODS4},${PODS6}`,
    "10.1.0.0/16,fd01::/112",
  ],
])("%j gets the default ranges of its families, the primary one first", (given, families, podCIDR, serviceCIDR) => {
  expect(familiesOf({ network: given })).toEqual(families);
  expect(rangesOf({ network: given })).toEqual({ podCIDR, serviceCIDR });
  expect([...ranges({ network: given, servers: 3 }, true)]).toEqual([]);
});

test("spells a range as Kubernetes does", () => {
  expect(network.parse({ podCIDR: "10.1.0.0/16, FD00:0010:0:0::/56" }).podCIDR).toBe("10.1.0.0/16,fd00:10::/56");
});

test.each<[Network, RegExp]>([
  [{ podCIDR: "10.1.0.0/16," }, /"" is not a range/],
  [{ podCIDR: "fe80::%eth0/64" }, /is not a range/],
  [{ podCIDR: "10.1.0.0/16,10.2.0.0/16" }, /two ranges of one family/],
  [{ podCIDR: "fd00::1/56" }, /has host bits set/],
  [{ podCIDR: "fd00::/40" }, /too large: it must be from \/48 to \/64/],
  [{ podCIDR: PODS6 }, /must be one IPv4 range.*`ipFamily: ipv6`/],
  [{ ipFamily: "ipv6", serviceCIDR: `${SERVICES4},${SERVICES6}` }, /must be one IPv6 range.*`ipFamily: dual`/],
  [{ ipFamily: "dual", podCIDR: PODS4 }, /must be a range of each family.*"10.244.0.0\/16,fd00:10:244::\/56"/],
  [{ ipFamily: "dual", podCIDR: `${PODS4},${PODS6}`, serviceCIDR: `${SERVICES6},${SERVICES4}` }, /in the same order/],
  [{ ipFamily: "dual", serviceCIDR: `${SERVICES4},fd00:10:244::/112` }, /overlaps the pod range fd00:10:244::\/56/],
  [{ ipFamily: "ipv6", podCIDR: "fd00::/63" }, /room for 2 of the 3 nodes, since each gets a \/64/],
])("refuses %j", (given, fault) => {
  const { data, error } = network.safeParse(given);
  const issues: readonly { message: string; hint?: string }[] = error?.issues ?? [
    ...ranges({ network: data, servers: 3 }, true),
  ];
  expect(issues.map(({ message, hint }) => `${message} ${hint}`)).toEqual([expect.stringMatching(fault)]);
});

test("an update may leave out the family that its cluster has", () => {
  expect([...ranges({ network: { podCIDR: `${PODS4},${PODS6}` } }, false)]).toEqual([]);
});
