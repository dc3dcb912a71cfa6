// `@quorate/sdk/vitest`: one test for each check of the driver contract.
import { afterAll, beforeAll, describe, test } from "vitest";
import type { Call } from "../driver.ts";
import type { Check } from "./check.ts";
import { RELEASE_CHECKS, RUNNING_CHECKS } from "./checks.ts";
import type { Skips } from "./index.ts";
import { CheckRunner } from "./runner.ts";
import type { Subject } from "./subject.ts";
import { STEP_MS, Trial } from "./trial.ts";

export type { Subject, Trial };

export interface ConformanceOptions {
  readonly skip?: Skips;
  /** Your own tests, by title. They run before the release, on the same two machines, and must leave them running. */
  readonly more?: Readonly<Record<string, (trial: Trial, call: Call) => Promise<void>>>;
}

/** Turns vitest's timeout off. Each check has its own deadline, which depends on the driver's `patience`. */
const NO_TIMEOUT = 0;

/** A function for `subject` is called when the suite starts, after the `beforeAll` hooks around it. */
export function describeConformance(
  title: string,
  subject: Subject | (() => Subject | Promise<Subject>),
  { skip = {}, more = {} }: ConformanceOptions = {},
): void {
  const own = Object.entries(more).map(([title, run]): Check => ({ id: "more", title, withinMs: STEP_MS, run }));
  describe(title, { concurrent: false, shuffle: false }, () => {
    let trial: Trial | undefined;
    let runner: CheckRunner;
    beforeAll(async () => {
      trial = await Trial.open(typeof subject === "function" ? await subject() : subject);
      runner = new CheckRunner(trial);
    }, NO_TIMEOUT);
    afterAll(() => trial?.close(), NO_TIMEOUT);

    for (const check of [...RUNNING_CHECKS, ...own, ...RELEASE_CHECKS]) {
      test(`${check.id}: ${check.title}`, { timeout: NO_TIMEOUT }, async (context) => {
        const reason = skip[check.id as keyof Skips];
        if (reason) context.skip(reason);
        const verdict = await runner.run(check, { signal: context.signal, progress: () => undefined });
        if (verdict.state === "skipped") context.skip(verdict.reason);
        if (verdict.state === "failed") throw verdict.error;
      });
    }
  });
}
