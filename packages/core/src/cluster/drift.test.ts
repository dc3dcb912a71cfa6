import { expect, test } from "vitest";
import { plan } from "../plan/plan.ts";
import { planRestoreSetup } from "../plan/power.ts";
import { builtCluster, healthy, NO_FILES } from "./cluster.fixture.ts";
import { statusOf } from "./health.ts";

const record = builtCluster({ agents: [{ name: "db", labels: { zone: "a" } }] });
const SERVER = "demo-server-1";

function onMachine(name, part, what) {
  const observed = healthy(record);
  observed.nodes.get(name).facts.drift = [{ part, what }];
  return observed;
}

const inCluster = (part, what) => ({ ...healthy(record), drift: [{ part, what }] });

function withoutLabel() {
  const observed = healthy(record);
  observed.kubeNodes.get("db").labels = {};
  return observed;
}

test.each([
  ["CoreDNS: the Deployment coredns is gone", "dns.install", inCluster("dns", "the Deployment coredns is gone")],
  ["kube-proxy: it is gone", "kube-proxy.install", inCluster("kube-proxy", "it is gone")],
  ["the published ports: it is stopped", "ports.publish", inCluster("ports", "it is stopped")],
  ["db: a route is gone", "db: setup.restore", onMachine("db", "network", "a route is gone")],
  [`${SERVER}: it is gone`, `${SERVER}: setup.restore`, onMachine(SERVER, "manifests", "it is gone")],
  ["db: its Node lacks the label zone=a", "db: node.register", withoutLabel()],
])("status says that %s, and the repair that it advises has the step %s", (problem, step, observed) => {
  expect(statusOf(record, observed)).toMatchObject({
    problems: [problem],
    advice: expect.stringContaining("`quorate repair demo`"),
  });
  expect(plan(record, observed, NO_FILES).steps.map(({ id }) => id)).toContain(step);
});

test("what an operation has half done is no problem", () => {
  const busy = { ...record, operation: { ...record.operation, kind: "apply", state: "running" } };
  expect(statusOf(busy, inCluster("dns", "the Deployment coredns is gone")).problems).toEqual([]);
});

test("a start sets up the machines that have kept only their data, and no other", () => {
  expect(planRestoreSetup(record, onMachine("db", "everything", "")).map(({ id }) => id)).toEqual([
    "db: setup.restore",
  ]);
  expect(planRestoreSetup(record, onMachine("db", "files", ""))).toEqual([]);
});
