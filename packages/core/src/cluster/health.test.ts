import { expect, test } from "vitest";
import { builtCluster, healthy, stop } from "./cluster.fixture.ts";
import { statusOf } from "./health.ts";

test.each([
  [1, 0, "Ready", 0],
  [2, 0, "Ready", 0],
  [3, 0, "Ready", 1],
  [3, 1, "Degraded", 0],
  [5, 1, "Degraded", 1],
  [5, 2, "Degraded", 0],
])("%i servers with %i down are %s, with fault tolerance %i", (servers, down, phase, faultTolerance) => {
  const record = builtCluster({ servers });
  const names = record.nodes.slice(0, down).map(({ name }) => name);
  expect(statusOf(record, stop(healthy(record), ...names))).toMatchObject({
    phase,
    faultTolerance,
    problems: names.map((name) => `${name}: its machine is stopped`),
  });
});

test("does not count a learner towards fault tolerance", () => {
  const record = builtCluster({ servers: 3 });
  const observed = healthy(record);
  observed.members[2].votes = false;
  expect(statusOf(record, observed)).toMatchObject({
    phase: "Degraded",
    faultTolerance: 0,
    nodes: [{}, {}, { etcd: "learner", ready: false }],
  });
});

test("is not Ready while DNS is silent", () => {
  const record = builtCluster({});
  expect(statusOf(record, { ...healthy(record), dns: { ok: false, why: "timed out" } })).toMatchObject({
    phase: "Degraded",
    problems: ["cluster DNS: timed out"],
  });
});

test("reports members and Nodes that it does not know, and an untested version", () => {
  const record = builtCluster({ servers: 3, kubernetes: { version: "v1.36.1" } });
  const observed = healthy(record);
  observed.members.push({ id: "16", name: "other", peerUrl: "https://10.9.9.9:2380", votes: true });
  observed.kubeNodes.set("guest", { name: "guest" });
  expect(statusOf(record, observed)).toMatchObject({
    phase: "Ready",
    faultTolerance: 0,
    notes: [/untested/, /other \(10, /, /guest/].map((note) => expect.stringMatching(note)),
  });
});
