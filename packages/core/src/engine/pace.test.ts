import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Pace } from "./pace.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Gives each cluster a piece of work that lasts until it is told to end. */
function load(clusters, signal) {
  const pace = new Pace();
  const begun = [];
  const runs = clusters.map((cluster) => pace.run(cluster, () => new Promise((end) => begun.push(end)), signal));
  const begunAfter = (ms) => vi.advanceTimersByTimeAsync(ms).then(() => begun.length);
  return { pace, begun, runs, begunAfter };
}

test("lets three clusters begin any amount of work at once", async () => {
  expect(await load([..."abc".repeat(20)]).begunAfter(0)).toBe(60);
});

test("beyond that, begins more as work ends or turns out to be long, and so begins all", async () => {
  const { begun, begunAfter } = load([..."abcdefghij"]);
  expect(await begunAfter(0)).toBe(5);
  begun[4]();
  expect([await begunAfter(0), await begunAfter(100), await begunAfter(100)]).toEqual([6, 8, 10]);
});

test("begins no throttled work while a client waits for an answer, unless that takes long", async () => {
  const { pace, begunAfter } = load([..."abcdefghij"]);
  await begunAfter(0);
  void pace.answer(() => new Promise((end) => setTimeout(end, 150)));
  expect([await begunAfter(149), await begunAfter(1)]).toEqual([5, 7]);
  void pace.answer(() => new Promise(() => {}));
  expect([await begunAfter(249), await begunAfter(1)]).toEqual([7, 9]);
});

test("never begins work that was cancelled while it waited, and is then as free as before", async () => {
  const stop = new AbortController();
  const { pace, begun, runs, begunAfter } = load([..."abcdefghij"], stop.signal);
  await begunAfter(0);
  stop.abort(new Error("cancelled"));
  for (const end of begun) end();
  expect((await Promise.allSettled(runs)).filter(({ reason }) => reason)).toHaveLength(5);
  for (const cluster of "xyz".repeat(3)) void pace.run(cluster, () => new Promise((end) => begun.push(end)));
  expect(await begunAfter(0)).toBe(14);
});
