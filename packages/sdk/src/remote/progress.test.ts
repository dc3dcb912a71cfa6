import { Readable } from "node:stream";
import { finished } from "node:stream/promises";
import { expect, test, vi } from "vitest";
import { readProgress } from "./progress.ts";

async function linesFrom(...chunks) {
  const [input, lines] = [Readable.from(chunks, { objectMode: false }), []];
  readProgress(input, (line) => lines.push(line));
  await finished(input);
  return lines;
}

test("joins lines and characters that are split between chunks", async () => {
  const bytes = Buffer.from("a\ncafé\n");
  expect(await linesFrom(bytes.subarray(0, 6), bytes.subarray(6))).toEqual(["a", "café"]);
});

test("cuts a long line short", async () => {
  expect(await linesFrom("a".repeat(5000), "a".repeat(5000), "\nb\n")).toEqual(["a".repeat(1000), "b"]);
});

test("drops the most of a flood", async ({ onTestFinished }) => {
  vi.setSystemTime(1);
  onTestFinished(() => void vi.useRealTimers());
  expect(await linesFrom("line\n".repeat(5000))).toHaveLength(200);
});
