import { expect, test } from "vitest";
import { parseRoutes } from "./kernel.ts";
import { freeSubnets } from "./network.ts";
import { engineProblems, inotifyProblems } from "./preflight.ts";

const GIB = 2 ** 30;
const needs = { memoryBytes: GIB, inotifyInstances: 30 };
const machine = (slot) => ({ name: `demo-server-${slot}`, slot, needs, settings: {} });

const facts = ({ info, settings = {}, count = 3, ...more } = {}) => ({
  fleet: {
    cluster: { id: "ours", name: "demo" },
    settings,
    machines: Array.from({ length: count }, (_, index) => machine(index + 1)),
    reservedRanges: ["10.244.0.0/16"],
  },
  info: { OSType: "linux", CgroupVersion: "2", MemTotal: 8 * GIB, NCPU: 2, ...info },
  containers: [],
  networks: [],
  ...more,
});

test.each([
  ["nothing", {}, []],
  [
    "its own containers",
    {
      containers: [{ Names: ["/demo-server-1"], Labels: { "quorate.cluster": "demo", "quorate.cluster-id": "ours" } }],
    },
    [],
  ],
  ["a stranger with a node's name", { containers: [{ Names: ["/demo-server-1"], Labels: {} }] }, ["name-taken"]],
  [
    "an earlier cluster's network",
    { networks: [{ Name: "quorate-demo", Labels: { "quorate.cluster-id": "earlier" } }] },
    ["leftovers"],
  ],
  ["a subnet inside the pod range", { settings: { subnet: "10.244.7.0/24" } }, ["no-subnet"]],
  ["limits that a node can live with", { settings: { memory: "1g", cpus: 2 }, count: 1 }, []],
  ["limits that it cannot", { settings: { memory: "512m", cpus: 3 }, count: 1 }, ["low-memory", "docker-unsuitable"]],
  [
    "a small VM of Windows containers",
    { info: { MemTotal: 2 * GIB, OSType: "windows" } },
    ["docker-unsuitable", "low-memory"],
  ],
])("on an engine with %s, finds %j", (_what, changes, codes) => {
  expect(engineProblems(facts(changes)).map(({ code }) => code)).toEqual(codes);
});

test("fits three servers in the common inotify limit of 128, but not five", () => {
  expect(inotifyProblems(facts(), { inotifyInstances: 128 })).toEqual([]);
  expect(inotifyProblems(facts({ count: 5 }), { inotifyInstances: 128 })).toMatchObject([
    { hint: expect.stringContaining("max_user_instances=512") },
  ]);
});

test("chooses a subnet that no route of the engine's covers, a VPN's default routes aside", () => {
  const route = (destination, mask) => `eth0\t${destination}\t00000000\t0001\t0\t0\t0\t${mask}\t0\t0\t0\n`;
  const routes = parseRoutes(
    `Iface\tDestination\n${route("00000000", "00000000")}${route("00000080", "00000080")}${route("000010AC", "0000F0FF")}`,
  );
  expect(routes).toEqual(["172.16.0.0/12"]);
  expect(freeSubnets([...routes, "10.213.0.0/23"]).next().value).toBe("10.213.2.0/24");
});
