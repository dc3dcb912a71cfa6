// `@quorate/sdk/conformance`: the checks of the driver contract, for any test runner.
import type { Call } from "../driver.ts";
import { type Problem, problemOf } from "../problem.ts";
import { CHECKS, type CheckId } from "./checks.ts";
import { CheckRunner } from "./runner.ts";
import type { Trial } from "./trial.ts";

export type { CheckId } from "./checks.ts";
export type { Subject } from "./subject.ts";
export { Trial } from "./trial.ts";

export interface Outcome {
  readonly id: CheckId;
  readonly title: string;
  readonly state: "passed" | "failed" | "skipped";
  /** Why it was skipped. */
  readonly reason?: string;
  readonly error?: Problem;
}

export const CHECK_IDS: readonly CheckId[] = CHECKS.map(({ id }) => id);

/** The checks to leave out, each with the reason. */
export type Skips = Readonly<Partial<Record<CheckId, string>>>;

/** Yields each check's outcome as it finishes. The caller closes the trial. */
export async function* runChecks(trial: Trial, call: Call, skip: Skips = {}): AsyncGenerator<Outcome> {
  const runner = new CheckRunner(trial);
  for (const check of CHECKS) {
    const { id, title } = check;
    const reason = skip[id];
    const verdict = reason ? { state: "skipped" as const, reason } : await runner.run(check, call);
    yield { id, title, ...verdict, error: verdict.state === "failed" ? problemOf(verdict.error) : undefined };
  }
}
