import { abortable } from "@quorate/sdk/internal";
import { expect, onTestFinished, test, vi } from "vitest";
import { WriteStream } from "./writes.ts";

test("gives up on a silent request after 2 s, and counts only what was acknowledged", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const answers = ["first", "silence", "refusal", "second"];
  const writes = new WriteStream(async (signal) => {
    const answer = answers.shift();
    if (answer === "silence") await abortable(new Promise(() => undefined), signal);
    if (answer === "refusal") throw new Error("refused");
    return answer;
  }, 1);

  await vi.advanceTimersByTimeAsync(1000);
  expect(writes.longestGapMs).toBe(1000);
  await vi.advanceTimersByTimeAsync(1700);
  await writes.stop();
  expect(writes).toMatchObject({
    acknowledged: ["first", "second"],
    longestGapMs: 2600,
    gapMs: 100,
    lastError: "refused",
  });
});
