import { type Problem, problemOf } from "@quorate/sdk/internal";
import { joined, printable } from "../render/terminal.ts";

/** One line of `doctor`'s report. */
export interface Check {
  readonly name: string;
  readonly state: "ok" | "warning" | "failed" | "skipped";
  readonly message: string;
  readonly hint?: string;
}

export const failed = (name: string, { message, hint }: Problem): Check => graded(name, "failed", message, hint);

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

const describeCheck = ({ name, state, message, hint }: Check): string =>
  joined("\n         ", `${state.padEnd(7)}  ${name}: ${message}`, hint);

export const describeChecks = (checks: readonly Check[]): string => printable(checks.map(describeCheck).join("\n"));
