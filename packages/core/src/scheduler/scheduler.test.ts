import { abortable, failure, sleep, unknownOutcome, within } from "@quorate/sdk/internal";
import fc from "fast-check";
import { expect, test } from "vitest";
import { runGraph } from "./scheduler.ts";

const schedule = (more) => ({
  signal: new AbortController().signal,
  concurrency: 8,
  retryAfterMs: [],
  deadlineMs: () => 10_000,
  report() {},
  ...more,
});
const task = (id, ...after) => ({ id, after });
const forever = (signal) => abortable(new Promise(() => undefined), signal);

async function turns(count) {
  for (let turn = 0; turn < count; turn++) await new Promise(setImmediate);
}

test("keeps order, locks and the limit in any graph, and leaves nothing running", async () => {
  const shape = fc.record({
    after: fc.array(fc.nat(), { maxLength: 3 }),
    holds: fc.constantFrom(undefined, "a", "b"),
    length: fc.nat(4),
    fails: fc.nat(30),
  });
  const property = fc.asyncProperty(
    fc.array(shape, { maxLength: 25 }),
    fc.integer({ min: 1, max: 5 }),
    async (shapes, concurrency) => {
      const tasks = shapes.map((each, index) => ({
        ...each,
        id: String(index),
        after: index === 0 ? [] : each.after.map((earlier) => String(earlier % index)),
      }));
      const [running, done, broken] = [new Set(), new Set(), []];
      const run = async (current) => {
        if (!current.after.every((id) => done.has(id))) broken.push("order");
        if (current.holds && [...running].some(({ holds }) => holds === current.holds)) broken.push("lock");
        if (running.add(current).size > concurrency) broken.push("limit");
        await turns(current.length);
        running.delete(current);
        if (current.fails === 0) throw new Error("planned");
        done.add(current.id);
      };
      const failed = await runGraph(tasks, schedule({ concurrency, run })).then(
        () => false,
        () => true,
      );
      expect([broken, running.size, failed]).toEqual([[], 0, tasks.some(({ fails }) => fails === 0)]);
      if (!failed) expect(done.size).toBe(tasks.length);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("cancels a failed task's siblings, and starts nothing after it", async () => {
  const events = [];
  const run = ({ id }, signal) =>
    id === "bad" ? sleep(5).then(() => Promise.reject(new Error("boom"))) : forever(signal);
  const report = ({ id }, { type }) => events.push(`${id} ${type}`);
  await expect(runGraph([task("slow"), task("bad"), task("next", "bad")], schedule({ run, report }))).rejects.toThrow(
    "boom",
  );
  expect(events).toEqual(["slow started", "bad started", "bad failed", "slow cancelled"]);
});

test.each([
  ["an unknown outcome", unknownOutcome("lost", "lost"), 3],
  ["a known failure", failure("bad", "bad"), 1],
])("after %s, tries a task as often as that deserves", async (_what, error, expected) => {
  let tries = 0;
  const run = async () => {
    tries++;
    throw error;
  };
  await expect(runGraph([task("a")], schedule({ run, retryAfterMs: [1, 1] }))).rejects.toBe(error);
  expect(tries).toBe(expected);
});

test("ends a task at its deadline", async () => {
  await expect(
    runGraph([task("a")], schedule({ deadlineMs: () => 5, run: (_task, signal) => forever(signal) })),
  ).rejects.toThrow("timed out after 5 ms");
});

test("gives the earliest task's own cause when the whole graph runs out of time", async () => {
  const run = ({ id }, signal) =>
    forever(signal).catch(() => sleep(id === "a" ? 10 : 0).then(() => Promise.reject(new Error(`cause of ${id}`))));
  await expect(
    within(5, undefined, (signal) => runGraph([task("a"), task("b")], schedule({ signal, run }))),
  ).rejects.toThrow("cause of a");
});
