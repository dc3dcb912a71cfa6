import { expect, test } from "vitest";
import { STEPS } from "../../packages/core/src/plan/steps.ts";
import { SEEDS, simulate, transcriptOf } from "./simulate.ts";
import { UNREACHED } from "./steps.ts";

const MOST_TRANSCRIPTS = 5;
/** The others have nothing left to recover from, and a refusal proves little. */
const LEAST_SHARE_CONVERGED = 0.93;
/** A command that is always refused would keep every promise. */
const OUTCOMES = ["create", "apply", "scale", "repair", "renew", "rekey", "restart", "recover", "restore"]
  .flatMap((kind) => [`${kind} succeeded`, `${kind} cancelled`])
  .concat("automatic repair succeeded");

const { SEED, SIMULATIONS } = process.env;
const first = Number(SEED ?? 1);
const count = Number(SIMULATIONS ?? (SEED ? 1 : SEEDS));

test(`${count} simulations from seed ${first} keep every promise`, { timeout: 60_000 + count * 500 }, async () => {
  const endings = { converged: 0, refused: 0 };
  const failures = [];
  const [reached, outcomes] = [new Set(), new Set()];
  for (let seed = first; seed < first + count; seed++) {
    const result = await simulate(seed);
    for (const type of result.steps) reached.add(type);
    for (const outcome of result.outcomes) outcomes.add(outcome);
    if (count === 1 || (result.violation && failures.length < MOST_TRANSCRIPTS)) console.log(transcriptOf(result));
    if (result.violation) failures.push(`SEED=${seed} ${result.violation.check}: ${result.violation.what}`);
    else endings[result.ending]++;
  }
  console.log(`${endings.converged} converged, and ${endings.refused} had nothing left to recover from`);
  expect(failures).toEqual([]);
  // With fewer seeds, these are a matter of luck.
  if (count < SEEDS) return;
  expect(endings.converged / count).toBeGreaterThan(LEAST_SHARE_CONVERGED);
  expect([...outcomes]).toEqual(expect.arrayContaining(OUTCOMES));
  const unreached = Object.keys(STEPS).filter((type) => !reached.has(type));
  expect(unreached.sort(), "the steps that no seed reaches, against steps.ts").toEqual(
    Object.values(UNREACHED).flat().sort(),
  );
});

test("a seed always gives the same transcript", async () => {
  for (let seed = 1; seed <= 20; seed++) {
    const once = transcriptOf(await simulate(seed));
    expect(transcriptOf(await simulate(seed))).toBe(once);
  }
});
