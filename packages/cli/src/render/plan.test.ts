import { expect, test } from "vitest";
import { describePlan } from "./plan.ts";

const planWith = (parts) =>
  describePlan({ cluster: "demo", findings: [], changes: [], losses: [], steps: [], partial: false, ...parts });
const step = (node, title, more) => ({ id: `${node}: ${title}`, title, node, after: [], ...more });

test("shows each key from old to new, then the losses, then the steps of like nodes together", () => {
  const leaving = (node, after, survives) => [
    step(node, "drain the pods", { after, survives }),
    step(node, "leave etcd", { survives: 0 }),
  ];
  expect(
    planWith({
      changes: [
        { path: "servers", from: 3, to: 1 },
        { path: "api.sans", to: "k8s.example.com" },
        { path: "ports", from: { port: 8080, target: 80 } },
        { path: "protect", from: true, to: false },
      ],
      losses: ["This removes cp2, cp3 from demo, with all the data there"],
      steps: [
        step(undefined, "save a snapshot", { survives: 1 }),
        ...leaving("cp3", [], 1),
        ...leaving("cp2", ["cp3: leave etcd"], 0),
        step(undefined, "remove the routes", { survives: 0 }),
      ],
    }),
  ).toBe(`Changes:
  ~ servers: 3 -> 1
  + api.sans: "k8s.example.com"
  - ports: {"port":8080,"target":80}
  ~ protect: true -> false

Lost or interrupted:
  ! This removes cp2, cp3 from demo, with all the data there.

Steps:
  the cluster
    save a snapshot
  cp3, cp2, in turn
    drain the pods; leave etcd
  the cluster
    remove the routes

etcd's fault tolerance goes from 1 to 0 once cp3 has left.
demo needs 6 steps. None has been taken.`);
});

test("says that there is nothing to change only with no change, no loss and no step", () => {
  expect(planWith({})).toBe("demo is as wanted. Nothing to change.");
  for (const parts of [{ changes: [{ path: "protect", from: true, to: false }] }, { losses: ["A loss"] }])
    expect(planWith(parts)).not.toContain("Nothing to change");
});

test("stays short for a thousand agents and a long value", () => {
  const labels = Array.from({ length: 20 }, (_, index) => `take step number ${index}`);
  const steps = Array.from({ length: 1000 }, (_, index) => labels.map((title) => step(`agent-${index}`, title))).flat();
  const text = planWith({ steps, changes: [{ path: "files", to: "x".repeat(100_000) }] });
  expect(text).toContain("agent-5 and 994 more\n");
  expect(text.length).toBeLessThan(1200);
});
