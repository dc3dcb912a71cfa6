import { afterEach, expect, test, vi } from "vitest";
import { problem } from "./problem.ts";
import { Hopeless, waitFor, within } from "./time.ts";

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

test("a hopeless wait ends at once", async () => {
  const probe = () => Promise.reject(new Hopeless(problem("crashed", "it crashed")));
  await expect(
    waitFor("etcd", { signal: new AbortController().signal, progress() {} }, probe, { explain }),
  ).rejects.toThrow("it crashed; etcd last said");
});
