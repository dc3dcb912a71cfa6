import { expect, test } from "vitest";
import { afterCrash } from "./back-off.ts";

const BACK_OFF = { pausesMs: [100, 1000], longestPauseMs: 5000, stableAfterMs: 10_000 };

test("pauses longer after each crash in a row, up to a limit", () => {
  expect([0, 1, 2, 9].map((earlier) => afterCrash(BACK_OFF, earlier, 50).pauseMs)).toEqual([100, 1000, 5000, 5000]);
});

test("counts from one again after a stable run", () => {
  expect(afterCrash(BACK_OFF, 9, 10_001)).toEqual({ crashes: 1, pauseMs: 100 });
});
