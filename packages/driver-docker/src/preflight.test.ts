import { expect, test } from "vitest";
import { inotifyProblems } from "./inotify.ts";
import { parseRoutes } from "./kernel.ts";
import { freeSubnets } from "./network.ts";
import { engineProblems } from "./preflight.ts";

const GIB = 2 ** 30;
const needs = { memoryBytes: GIB, inotifyInstances: 40 };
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

const node = (slot, id = "ours", State = "running") => ({
  Names: [`/${id === "ours" ? "demo" : id}-server-${slot}`],
  State,
  Labels: { "quorate.cluster-id": id, "quorate.machine": `demo-server-${slot}`, "quorate.inotify-instances": "40" },
});

test("keeps memory for the engine when a cluster grows, and lets one that is there be repaired", () => {
  const codes = (changes) => engineProblems(facts(changes)).map(({ code }) => code);
  const info = { MemTotal: 3.25 * GIB };
  expect(codes({ info: { MemTotal: 3.5 * GIB } })).toEqual([]);
  expect(codes({ info })).toEqual(["low-memory"]);
  expect(codes({ info, containers: [node(1)] })).toEqual(["low-memory"]);
  expect(codes({ info, containers: [node(1), node(2), node(3, "ours", "exited")] })).toEqual([]);
});

test.each([
  ["three servers on an idle machine", {}, 8, true],
  ["three servers beside the machine's own use", {}, 20, false],
  ["the same on cgroup v1", { info: { CgroupVersion: "1" } }, 20, true],
  ["another cluster's node that has only just booted", { containers: [node(1, "other")] }, 0, false],
  ["another cluster's stopped node", { containers: [node(1, "other", "exited")] }, 0, true],
  ["a third server, with the first two counted once", { containers: [node(1), node(2)] }, 85, true],
  ["replacing one of three that run", { containers: [node(1), node(2), node(3)] }, 128, true],
])("the common inotify limit of 128, for %s", async (_what, changes, open, fits) => {
  const problems = await inotifyProblems(facts(changes), 128, async () => open);
  expect(problems).toMatchObject(fits ? [] : [{ hint: expect.stringContaining("max_user_instances=512") }]);
});

test("does not look at the engine's processes when the inotify limit is ample", async () => {
  expect(await inotifyProblems(facts(), 8192, () => Promise.reject(new Error("counted")))).toEqual([]);
});

test("chooses a subnet that no route of the engine's covers, a VPN's default routes aside", () => {
  const route = (destination, mask) => `eth0\t${destination}\t00000000\t0001\t0\t0\t0\t${mask}\t0\t0\t0\n`;
  const routes = parseRoutes(
    `Iface\tDestination\n${route("00000000", "00000000")}${route("00000080", "00000080")}${route("000010AC", "0000F0FF")}`,
  );
  expect(routes).toEqual(["172.16.0.0/12"]);
  expect(freeSubnets([...routes, "10.213.0.0/23"]).next().value).toBe("10.213.2.0/24");
});
