// Measures several sides in turns, and compares their medians.
import { median, spread, type Verdict } from "./figures.ts";
import type { Sample } from "./meters.ts";

/** Runs each side once a round. The one that goes first changes. */
export async function inTurns<Side extends string, Result extends Sample>(
  rounds: number,
  sides: Record<Side, () => Promise<Result>>,
): Promise<Record<Side, Result[]>> {
  const names = Object.keys(sides) as Side[];
  const results = Object.fromEntries(names.map((name) => [name, [] as Result[]])) as Record<Side, Result[]>;
  for (let round = 0; round < rounds; round++)
    for (const name of round % 2 === 0 ? names : names.toReversed()) {
      const result = await sides[name]();
      results[name].push(result);
      console.error(`Round ${round + 1}, ${name}: ${result.seconds.toFixed(1)} s`);
    }
  return results;
}

export function ratio(what: string, atMost: number, ours: number[], theirs: number[], unit: string): Verdict {
  const detail = `${ours.length} pairs: ${spread(ours, unit)} against ${spread(theirs, unit)}`;
  return { what, value: median(ours) / median(theirs), atMost, detail };
}

export function timeRatio(what: string, atMost: number, ours: readonly Sample[], theirs: readonly Sample[]): Verdict {
  const both = (figure: keyof Sample, unit: string): Verdict =>
    ratio(
      what,
      atMost,
      ours.map((each) => each[figure]),
      theirs.map((each) => each[figure]),
      unit,
    );
  const verdict = both("seconds", "s");
  return { ...verdict, detail: `${verdict.detail}\n        ${both("cpu", "CPU s").detail}` };
}
