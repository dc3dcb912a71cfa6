import { expect, test } from "vitest";
import { simulate, transcriptOf } from "./simulate.ts";

const MOST_TRANSCRIPTS = 5;
/** The others lose a majority for good, and a refusal proves little. */
const LEAST_SHARE_CONVERGED = 0.85;
/** With fewer, the share is a matter of luck. */
const ENOUGH_SEEDS = 500;

const { SEED, SIMULATIONS } = process.env;
const first = Number(SEED ?? 1);
const count = Number(SIMULATIONS ?? (SEED ? 1 : 2000));

test(`${count} simulations from seed ${first} keep every promise`, { timeout: 60_000 + count * 100 }, async () => {
  const endings = { converged: 0, refused: 0 };
  const failures = [];
  for (let seed = first; seed < first + count; seed++) {
    const result = await simulate(seed);
    if (count === 1 || (result.violation && failures.length < MOST_TRANSCRIPTS)) console.log(transcriptOf(result));
    if (result.violation) failures.push(`SEED=${seed} ${result.violation.check}: ${result.violation.what}`);
    else endings[result.ending]++;
  }
  console.log(`${endings.converged} converged, and ${endings.refused} lost a majority for good and were refused`);
  expect(failures).toEqual([]);
  if (count >= ENOUGH_SEEDS) expect(endings.converged / count).toBeGreaterThan(LEAST_SHARE_CONVERGED);
});

test("a seed always gives the same transcript", async () => {
  for (let seed = 1; seed <= 20; seed++)
    expect(transcriptOf(await simulate(seed))).toBe(transcriptOf(await simulate(seed)));
});
