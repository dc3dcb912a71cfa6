import { expect, test } from "vitest";
import { planDrill, planRestart, planStop, planWaitReady } from "./power.ts";

const NODES = [
  { name: "agent", role: "agent" },
  { name: "a", role: "server" },
  { name: "b", role: "server" },
  { name: "c", role: "server" },
];

const nodesAt = (steps, wanted) => steps.flatMap(({ title, node }) => (title === wanted ? node : []));
const idsOf = (steps, wanted) => steps.flatMap(({ title, node }) => (node === wanted ? title : []));

function expectInSeries(steps) {
  expect(steps.map(({ after }) => after)).toEqual([[], ...steps.slice(0, -1).map(({ id }) => [id])]);
}

test("a stop halts the leader after the followers, and no node before the pods of all have ended", () => {
  const steps = planStop(NODES, "a");
  const ended = NODES.map(({ name }) => `${name}: end its pods`);
  expect(steps.filter(({ after }) => after.length === 0).map(({ id }) => id)).toEqual(ended);
  expect(steps.filter(({ title }) => title === "halt").map(({ node, after }) => [node, after])).toEqual([
    ["agent", ended],
    ["b", ended],
    ["c", ended],
    ["a", [...ended, "b: halt", "c: halt"]],
  ]);
  expect(nodesAt(steps, "power off").sort()).toEqual(["a", "agent", "b", "c"]);
});

test("in a start, no server waits for another", () => {
  for (const { node, after } of planWaitReady(NODES))
    expect(after.filter((id) => !id.startsWith(`${node}:`))).toEqual([]);
});

test("a restart takes one node at a time, the leader as the last server, and each server through the gate", () => {
  const steps = planRestart(NODES, "a");
  expectInSeries(steps);
  expect(nodesAt(steps, "halt")).toEqual(["b", "c", "a", "agent"]);
  expect(idsOf(steps, "a")).toEqual([
    "drain",
    "end its pods",
    "hand over",
    "halt",
    "power off",
    "boot",
    "await the server",
    "await Ready",
  ]);
  expect(idsOf(steps, "agent")).toEqual(["drain", "end its pods", "halt", "power off", "boot", "await Ready"]);
});

test("a restart does not drain an only node, whose pods still get their time to end", () => {
  expect(idsOf(planRestart([NODES[1]], "a"), "a").slice(0, 2)).toEqual(["end its pods", "hand over"]);
});

test("a drill cuts each server once the cluster has settled, the leader first, and no agent", () => {
  const steps = planDrill(NODES, "c");
  expectInSeries(steps);
  expect(nodesAt(steps, "cut")).toEqual(["c", "a", "b"]);
  expect(idsOf(steps, "a").slice(0, 2)).toEqual(["settle", "cut"]);
});
