import { expect, test } from "vitest";
import { planDrill, planRestart, planStop, planWaitReady } from "./power.ts";

const NODES = [
  { name: "agent", role: "agent" },
  { name: "a", role: "server" },
  { name: "b", role: "server" },
  { name: "c", role: "server" },
];

const nodesAt = (steps, wanted) => steps.flatMap(({ type, node }) => (type === wanted ? node : []));
const idsOf = (steps, wanted) => steps.flatMap(({ type, node }) => (node === wanted ? type : []));

function expectInSeries(steps) {
  expect(steps.map(({ after }) => after)).toEqual([[], ...steps.slice(0, -1).map(({ id }) => [id])]);
}

test("a stop takes down the leader after the followers, and no node before the pods of all have ended", () => {
  const steps = planStop(NODES, "a");
  const ended = NODES.map(({ name }) => `${name}: pods.stop`);
  expect(steps.filter(({ after }) => after.length === 0).map(({ id }) => id)).toEqual(ended);
  expect(steps.filter(({ type }) => type === "control-plane.stop").map(({ node, after }) => [node, after])).toEqual([
    ["agent", ended],
    ["b", ended],
    ["c", ended],
    ["a", [...ended, "b: control-plane.stop", "c: control-plane.stop"]],
  ]);
  expect(nodesAt(steps, "machine.off").sort()).toEqual(["a", "agent", "b", "c"]);
});

test("in a start, no server waits for another", () => {
  for (const { node, after } of planWaitReady(NODES))
    expect(after.filter((id) => !id.startsWith(`${node}:`))).toEqual([]);
});

test("a restart takes one node at a time, the leader as the last server, and each server through the gate", () => {
  const steps = planRestart(NODES, "a");
  expectInSeries(steps);
  expect(nodesAt(steps, "machine.off")).toEqual(["b", "c", "a", "agent"]);
  expect(idsOf(steps, "a")).toEqual([
    "node.drain",
    "pods.stop",
    "leader.move",
    "control-plane.step-down",
    "machine.off",
    "machine.on",
    "control-plane.wait",
    "node.wait-restarted",
  ]);
  expect(idsOf(steps, "agent")).toEqual([
    "node.drain",
    "pods.stop",
    "control-plane.stop",
    "machine.off",
    "machine.on",
    "node.wait-restarted",
  ]);
});

test("a restart does not drain an only node, whose pods still get their time to end", () => {
  expect(idsOf(planRestart([NODES[1]], "a"), "a").slice(0, 2)).toEqual(["pods.stop", "leader.move"]);
});

test("a drill cuts each server once the cluster has settled, the leader first, and no agent", () => {
  const steps = planDrill(NODES, "c");
  expectInSeries(steps);
  expect(nodesAt(steps, "drill.cut")).toEqual(["c", "a", "b"]);
  expect(idsOf(steps, "a").slice(0, 2)).toEqual(["drill.start-writes", "drill.cut"]);
});
