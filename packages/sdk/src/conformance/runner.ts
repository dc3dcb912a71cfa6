import type { Call } from "../driver.ts";
import { type Check, NotImplemented } from "./check.ts";
import { STEP_MS, type Trial } from "./trial.ts";

const CHECK_MS = 60_000;

type Verdict =
  | { readonly state: "passed" }
  | { readonly state: "skipped"; readonly reason: string }
  | { readonly state: "failed"; readonly error: unknown };

/** Runs checks one at a time. The first that needs the machines boots them, and fails if they do not boot. */
export class CheckRunner {
  private machines: "none" | "running" | "failed" = "none";

  constructor(private readonly trial: Trial) {}

  /** Rejects only when the call is aborted. */
  async run(check: Check, call: Call): Promise<Verdict> {
    const { trial } = this;
    const boots = check.boots ?? true;
    if (boots && this.machines === "failed") return { state: "skipped", reason: "the machines did not start" };
    try {
      call.signal.throwIfAborted();
      if (boots && this.machines === "none") {
        this.machines = "failed";
        await trial.within(STEP_MS, call, (booting) => trial.boot(booting));
        this.machines = "running";
      }
      await trial.within(check.withinMs ?? CHECK_MS, call, (checking) => check.run(trial, checking));
      return { state: "passed" };
    } catch (error) {
      call.signal.throwIfAborted();
      return error instanceof NotImplemented ? { state: "skipped", reason: error.message } : { state: "failed", error };
    }
  }
}
