import type { Call } from "../driver.ts";
import { failure } from "../problem.ts";
import type { Trial } from "./trial.ts";

export interface Check<Id extends string = string> {
  readonly id: Id;
  /** What the driver must do. */
  readonly title: string;
  /** Set to false for a check that runs before the two machines are booted. */
  readonly boots?: false;
  /** The check's deadline, which `patience` multiplies. The default is a minute. */
  readonly withinMs?: number;
  run(trial: Trial, call: Call): Promise<void>;
}

export const defineCheck = <const Id extends string>(check: Check<Id>): Check<Id> => check;

export function demand(kept: unknown, otherwise: string): asserts kept {
  if (!kept) throw failure("contract-broken", otherwise);
}

/** Thrown to skip the check of an optional method that the driver lacks. */
export class NotImplemented extends Error {}

/** Whether `work` rejects. Running into the check's own deadline does not count, and is thrown. */
export const rejects = (work: () => Promise<unknown>, { signal }: Call): Promise<boolean> =>
  Promise.resolve()
    .then(work)
    .then(
      () => false,
      () => {
        signal.throwIfAborted();
        return true;
      },
    );
