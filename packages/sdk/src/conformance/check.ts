import type { Call } from "../driver.ts";
import { failure, problemOf } from "../problem.ts";
import type { Trial } from "./trial.ts";

/** The deadline of a step of the daemon's, which is what a machine gets to boot in. */
export const STEP_MS = 4 * 60_000;

export interface Check<Id extends string = string> {
  readonly id: Id;
  /** What the driver must do. */
  readonly title: string;
  /** It starts with both machines running, unless this is false. */
  readonly boots?: false;
  /** Before `patience`. The default is a minute. */
  readonly withinMs?: number;
  run(trial: Trial, call: Call): Promise<void>;
}

export const defineCheck = <const Id extends string>(check: Check<Id>): Check<Id> => check;

export function demand(kept: unknown, otherwise: string): asserts kept {
  if (!kept) throw failure("contract-broken", otherwise);
}

/** Ends a check of something that the contract leaves optional. */
export class NotImplemented extends Error {}

/** A remote driver's fleet has every method, and says so of one that the driver itself lacks. */
export const isUnsupported = (error: unknown): boolean => problemOf(error).code === "not-supported";

/** Whether the work was refused. The check's own deadline is no refusal. */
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
