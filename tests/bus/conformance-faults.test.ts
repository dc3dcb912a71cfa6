// The starter driver's machines are folders, so a whole run of the kit takes moments.
import { CHECK_IDS, runChecks, Trial } from "@quorate/sdk/conformance";
import { expect, test } from "vitest";
import { failuresIn, starterForSuite } from "../support/example.ts";
import { userForSuite } from "../support/user.ts";

const NOT_A_MACHINE = { root: "a folder", system: "a folder", network: "a folder" };
const call = { signal: new AbortController().signal, progress() {} };

const module = starterForSuite(userForSuite());

async function outcomesWith(faults, skip = NOT_A_MACHINE, patience = 1) {
  const trial = await Trial.open({ source: { module }, settings: { faults }, patience });
  const outcomes = [];
  try {
    for await (const outcome of runChecks(trial, call, skip)) outcomes.push(outcome);
  } finally {
    await trial.close();
  }
  return outcomes;
}

test.concurrent.for([
  ["abandons aborted commands", { abort: /processes still run: \d+ \d+/ }],
  ["check makes machines", { check: /After `check`, `list` gives \S+ running/ }],
  ["ensure races", { concurrency: /It is being made/ }],
  ["ensure starts afresh", { idempotence: /lost a file after a second `ensure`/ }],
  ["finds no cluster", { find: /`find` gives nothing/ }],
  ["owns by name", { ownership: /For another cluster id, `list` gives \S+ running/ }],
  ["releases by name", { ownership: /After another cluster's `ensure` and `release`, `list` gives nothing/ }],
  ["remembers in memory", { "fresh-process": /In a fresh process, `list` gives nothing/ }],
  ["drops empty arguments", { argv: /Argument 4 was "", and arrived as "it's"/ }],
  ["takes input for text", { binary: /random bytes came back on stdout as \d+ that differ/ }],
  ["queues output without limit", { "back-pressure": /wrote 64 MiB while `stdout` took nothing/ }],
  ["closes the outputs", { "outputs-open": /`stderr` was closed/ }],
  ["gives 1 for any failure", { "exit-codes": /exits with 42 gives 1/ }],
  ["releases all for one", { "release-one": /After the release of one, `list` gives nothing/ }],
  ["releases only by name", { "release-all": /After the release of all, `list` gives \S+ running/ }],
  ["exposes in secret", { expose: /never called unless the driver says that it `exposes`/ }],
])("a driver that %s fails for that reason alone", async ([fault, reasons], { expect }) => {
  const expected = Object.entries(reasons).map(([id, reason]) => [id, expect.stringMatching(reason)]);
  expect(failuresIn(await outcomesWith([fault]))).toEqual(Object.fromEntries(expected));
});

test.concurrent("a driver that hangs fails at the check's deadline, which follows its patience", async ({ expect }) => {
  const others = Object.fromEntries(CHECK_IDS.filter((id) => id !== "streaming").map((id) => [id, "another check"]));
  const outcomes = await outcomesWith(["reads all input first"], others, 0.05);
  expect(failuresIn(outcomes)).toEqual({ streaming: "timed out after 3 s" });
});

test("the driver with no fault passes, but for being no machine", async () => {
  const failing = [...(process.getuid() === 0 ? [] : ["root"]), "system", "network"].sort();
  expect(Object.keys(failuresIn(await outcomesWith([], {}))).sort()).toEqual(failing);
});

test("machines that do not start fail one check, and the rest are not run", async () => {
  const outcomes = await outcomesWith(["ensure fails"], {});
  expect(failuresIn(outcomes)).toEqual({ ensure: "There is no capacity" });
  expect(new Set(outcomes.slice(2).map(({ reason }) => reason))).toEqual(new Set(["the machines did not start"]));
});
