import { expect, test } from "vitest";
import { choose, record, summarize, verdictsIn } from "./results.ts";

const spec = (LeafNodeText, State, Message, LeafNodeType = "It") => ({
  ContainerHierarchyTexts: ["[sig-node]", "", "Pods"],
  LeafNodeType,
  LeafNodeText,
  State,
  Failure: Message && { Message },
});

test("a test that was cut off with the run has no verdict, and one that gave up or skipped itself has failed", () => {
  const SpecReports = [
    spec("", "passed", undefined, "SynchronizedBeforeSuite"),
    spec("start", "passed"),
    spec("stop", "failed", "Expected\n    1\n"),
    spec("hang", "timedout", "A node timeout occurred"),
    spec("spread", "skipped", "Requires at least 4 nodes"),
    spec("wait", "timedout", "A suite timeout occurred"),
    spec("watch", "interrupted", "Interrupted by User"),
    spec("idle", "skipped"),
  ];
  expect(verdictsIn([{ SpecReports }])).toEqual([
    { name: "[sig-node] Pods start", state: "passed" },
    { name: "[sig-node] Pods stop", state: "failed", cause: "Expected 1" },
    { name: "[sig-node] Pods hang", state: "failed", cause: "A node timeout occurred" },
    { name: "[sig-node] Pods spread", state: "failed", cause: "Requires at least 4 nodes" },
  ]);
});

const NAMES = ["dns", "jobs", "pods", "pulls"];
const everything = { focus: /(?:)/, resume: false, impossible: new Map([["pull", "No registry"]]) };
const first = record(choose(NAMES, {}, everything).results, [
  { name: "dns", state: "passed" },
  { name: "jobs", state: "failed", cause: "Too slow" },
]);

test("a resumed run leaves out what passed, and a pass does not hide the failure before it", () => {
  const { due, results } = choose(NAMES, first, { ...everything, resume: true });
  expect(due).toEqual(["jobs", "pods"]);
  const verdicts = [
    { name: "jobs", state: "passed" },
    { name: "pods", state: "failed", cause: "Not Ready" },
  ];
  expect(summarize(record(results, verdicts)).split("\n")).toEqual([
    ...["Failed:", "  pods", "    Not Ready", ""],
    ...["Failed before the run was resumed:", "  jobs", "    Too slow", ""],
    ...["No image:", "  pulls", "    No registry", ""],
    "Of 4 tests, 2 passed, 1 failed, 1 cannot run for want of an image, and 0 have not run.",
  ]);
});

test("a new run forgets the results of the tests in its focus, and keeps the others", () => {
  const { due, results } = choose(NAMES, first, { ...everything, focus: /dns|pulls/ });
  expect(due).toEqual(["dns"]);
  expect(results).toMatchObject({ dns: { state: "not run" }, jobs: { state: "failed", cause: "Too slow" } });
});
