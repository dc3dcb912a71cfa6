import { afterEach, expect, test, vi } from "vitest";
import { problem } from "./problem.ts";
import { abortable, millisecondsIn, PermanentError, waitFor, within } from "./time.ts";

afterEach(() => void vi.useRealTimers());

const explain = async () => "etcd last said: disk full";

test("a long wait says why as it goes, and ends with what it waited for and the lowest cause", async () => {
  vi.useFakeTimers();
  const said = [];
  const probe = () => Promise.reject(new Error("refused"));
  const waiting = within(40_000, undefined, (signal) =>
    waitFor("etcd on a", { signal, progress: (message) => said.push(message) }, probe, { explain }),
  );
  const ended = expect(waiting).rejects.toThrow(
    "Waiting for etcd on a timed out after 40 s: refused; etcd last said: disk full",
  );
  await vi.runAllTimersAsync();
  await ended;
  expect(said).toEqual(Array(2).fill("waiting for etcd on a: refused; etcd last said: disk full"));
});

test("a permanent error ends a wait at once", async () => {
  const probe = () => Promise.reject(new PermanentError(problem("crashed", "it crashed")));
  await expect(
    waitFor("etcd", { signal: new AbortController().signal, progress() {} }, probe, { explain }),
  ).rejects.toThrow("it crashed; etcd last said");
});

const quiet = (signal) => ({ signal, progress() {} });
const hang = (signal) =>
  abortable(new Promise(() => {}), signal).catch(() => Promise.reject(new Error("PATCH /nodes/a got no answer")));

/** What an operation of 45 s ends with, whose one step has a longer deadline. */
async function endOf(step) {
  vi.useFakeTimers();
  const ended = within(45_000, undefined, (operation) => within(240_000, operation, step)).catch((error) => error);
  await vi.runAllTimersAsync();
  const { problem } = await ended;
  expect(problem.code).toBe("timeout");
  return problem.message;
}

test("a wait whose first probe is cut by the deadline ends with that probe's error", async () => {
  expect(await endOf((signal) => waitFor("a", quiet(signal), () => hang(signal)))).toBe(
    "Waiting for a timed out after 45 s: PATCH /nodes/a got no answer",
  );
});

test.each([
  [0, "the webhook refused; then PATCH /nodes/a got no answer"],
  [44_000, "the webhook refused"],
])("a wait whose probe hangs from %i ms on keeps the cause from before", async (from, cause) => {
  const step = (signal) => {
    const hangsAfter = Date.now() + from;
    const probe = () => (Date.now() > hangsAfter ? hang(signal) : Promise.reject(new Error("the webhook refused")));
    return waitFor("a", quiet(signal), probe);
  };
  expect(await endOf(step)).toBe(`Waiting for a timed out after 45 s: ${cause}`);
});

test("a wait within a wait hands its cause on", async () => {
  const inner = (signal) => waitFor("etcd", quiet(signal), () => Promise.reject(new Error("no leader")));
  expect(await endOf((signal) => waitFor("a", quiet(signal), () => inner(signal)))).toBe(
    "Waiting for a timed out after 45 s: waiting for etcd: no leader",
  );
});

test.each([
  ["500ms", 500],
  ["1m500ms", 60_500],
  ["1d", 86_400_000],
  ["2 mins", 120_000],
  ["1.5 hours 30 secs", 5_430_000],
  ["2 weeks", 1_209_600_000],
  ["8760h0m0s", 31_536_000_000],
  ["1s2000us", 1002],
  ["3000000ns", 3],
  ["0", 0],
  ["5", 5000],
  ...["", "soon", "-5s", "1.5", "1h30", "1 0s", "1e3s", "1y", "5 months", "1:30"].map((text) => [text, Number.NaN]),
])("reads the duration %s", (text, ms) => {
  expect(millisecondsIn(text)).toBe(ms);
});
