import { expect, test } from "vitest";
import { builtCluster, healthy, NO_FILES } from "../../cluster/cluster.fixture.ts";
import { cutOff, destroy } from "../../cluster/faults.fixture.ts";
import { withSpec } from "../../cluster/membership.ts";
import { outageAfterRemovals, propose } from "./converge.ts";

const built = builtCluster({ servers: 3 });
const [first, , third] = built.nodes.map(({ name }) => name);
const inProgress = { ...built, roll: { midway: true } };

test("refuses to go on with a rollout that would wait for a lost server", () => {
  const observed = destroy(healthy(inProgress), third);
  expect(() => propose(inProgress, inProgress, observed, NO_FILES)).toThrow(/its machine is gone/);
});

test("finishes a half-updated node, though another server is lost", () => {
  const observed = destroy(healthy(inProgress), third);
  const { facts } = observed.nodes.get(first);
  facts.marks = { ...facts.marks, rolling: "done" };
  const { steps } = propose(inProgress, inProgress, observed, NO_FILES);
  expect(steps.map(({ id }) => id)).toContain(`${first}: node.update`);
});

test("names the outage of a rollout that has to follow the removal of every spare server", () => {
  const shrunk = withSpec(inProgress, { ...inProgress.spec, servers: 1 });
  expect(outageAfterRemovals(shrunk, cutOff(healthy(inProgress), third))).toMatch(/API down.*only one server/);
  expect(outageAfterRemovals(shrunk, healthy(inProgress))).toBeUndefined();
});

test("finishes the join of a voter before a rollout that would wait for its API server", () => {
  const observed = healthy(inProgress);
  const seen = observed.nodes.get(third);
  Object.assign(seen, { api: undefined, facts: { ...seen.facts, marks: { ...seen.facts.marks, joined: undefined } } });
  const ids = propose(inProgress, inProgress, observed, NO_FILES).steps.map(({ id }) => id);
  expect([ids.includes(`${third}: api.start`), ids.includes(`${first}: node.update`)]).toEqual([true, false]);
});
