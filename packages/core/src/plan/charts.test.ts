import { expect, test } from "vitest";
import { UNFINISHED } from "../cluster/charts.ts";
import { builtCluster, healthy, NO_FILES, newCluster, nothing } from "../cluster/cluster.fixture.ts";
import { upTo } from "./graph.ts";
import { plan } from "./plan.ts";

const chart = (name, more) => ({ name, chart: `/${name}`, ...more });
const READ = { ...NO_FILES, uninstalls: true, charts: new Map(["a", "b"].map((name) => [name, "digest"])) };
const idsUpTo = (steps, id) => upTo(steps, id).map((step) => step.id);
const [A, B] = ["chart.install default/a", "chart.install default/b"];

test("charts follow every other step of a create, and each other", () => {
  const { steps } = plan(newCluster({ agents: 1, charts: [chart("a"), chart("b")] }), nothing(), READ);
  expect(steps.slice(-2).map(({ id }) => id)).toEqual([A, B]);
  expect(upTo(steps, B)).toEqual(steps);
});

test.each([
  [[chart("a"), chart("b")], [A]],
  [[chart("a"), chart("b", { podNetwork: true })], [B]],
  [[chart("a", { podNetwork: false }), chart("b")], []],
])("with no pod network of Quorate's and %j, a node waits for %j", (charts, early) => {
  const record = newCluster({ network: { cni: "none" }, manifests: ["/m"], charts });
  const { steps } = plan(record, nothing(), READ);
  expect(idsUpTo(steps, "demo-server-1: node.wait").filter((id) => id.startsWith("chart."))).toEqual(early);
  for (const late of [A, B].filter((id) => !early.includes(id))) expect(idsUpTo(steps, late)).toContain("dns.wait");
});

function titlesFor(releases, found, digests = READ) {
  const record = { ...builtCluster({ charts: [chart("a")] }), releases };
  const observed = { ...healthy(record), releases: new Map(found ? [["default/a", found]] : []) };
  return plan(record, observed, digests).steps.map(({ title }) => title);
}

const ours = { owner: "id", status: "deployed", revision: 1 };

test.each([
  ["digest", ours, []],
  ["earlier", ours, ["upgrade the chart a"]],
  [UNFINISHED, { ...ours, status: "failed" }, ["upgrade the chart a"]],
  ["digest", undefined, ["install the chart a"]],
  ["digest", { ...ours, status: "uninstalled" }, ["install the chart a"]],
])("a release that was stored as %s and is found as %j takes %j", (stored, found, titles) => {
  expect(titlesFor({ "default/a": stored }, found)).toEqual(titles);
});

test.each([undefined, "another"])("a release whose owner is %s is not taken over", (owner) => {
  expect(() => titlesFor(undefined, { ...ours, owner })).toThrow("default/a that Quorate did not install");
});

test("only an operation that reads the files changes a release", () => {
  const releases = { "default/a": "earlier", "web/dropped": "digest" };
  expect(titlesFor(releases, ours)).toEqual(["uninstall the release web/dropped", "upgrade the chart a"]);
  expect(titlesFor(releases, undefined, NO_FILES)).toEqual([]);
});
