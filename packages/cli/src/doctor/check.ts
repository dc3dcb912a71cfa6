import { type Problem, problemOf } from "@quorate/sdk/internal";
import { printable } from "../render/terminal.ts";

/** One line of `doctor`'s report. */
export interface Check {
  readonly name: string;
  readonly state: "ok" | "warning" | "failed" | "skipped";
  readonly message: string;
  readonly hint?: string;
}

export const failed = (name: string, { message, hint }: Pick<Problem, "message" | "hint">): Check => ({
  name,
  state: "failed",
  message,
  hint,
});

/** For `.catch`: turns an error into a failed check. */
export const failedBy =
  (name: string) =>
  (error: unknown): Check[] => [failed(name, problemOf(error))];

/** `hint` is shown only when the check is not `ok`. */
export const graded = (name: string, state: Check["state"], message: string, hint?: string): Check => ({
  name,
  state,
  message,
  ...(state !== "ok" && { hint }),
});

export const describeChecks = (checks: readonly Check[]): string =>
  printable(
    checks
      .flatMap(({ name, state, message, hint }) => [
        `${state.padEnd(7)}  ${name}: ${message}`,
        ...(hint ? [`         ${hint}`] : []),
      ])
      .join("\n"),
  );
