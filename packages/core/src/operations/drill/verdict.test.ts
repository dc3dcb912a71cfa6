import { expect, test } from "vitest";
import { verdictOn } from "./verdict.ts";

const verdict = (round) =>
  verdictOn({ server: "a", resumed: true, longestGapMs: 2000, lost: 0, ...round }, 15_000, "refused")?.why;

test("a round passes with a gap up to the limit", () => expect(verdict({ longestGapMs: 15_000 })).toBeUndefined());

test.each([
  [{ lost: 1 }, "acknowledged writes are missing: 1"],
  [{ lost: 2, resumed: false }, "acknowledged writes are missing: 2"],
  [{ resumed: false }, "with a down, no write got through for 15 s (refused)"],
  [{ longestGapMs: 16_000 }, "as a came back, no write got through for 16 s"],
])("a round fails with %j", (round, why) => expect(verdict(round)).toContain(why));
