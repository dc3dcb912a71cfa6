import type { Outcome } from "@quorate/sdk/conformance";

const STATES = ["passed", "failed", "skipped"] as const;

export function describeOutcome({ id, title, state, reason, error }: Outcome): string {
  const details = [reason, error?.message, error?.hint].flatMap((text) => text?.split("\n") ?? []);
  const head = `${(state === "failed" ? "FAILED" : state).padEnd(8)} ${id}: ${title}`;
  return [head, ...details.map((line) => `           ${line}`)].join("\n");
}

export function summaryOf({ driver, checks }: { driver: string; checks: readonly Outcome[] }): string {
  const counts = STATES.flatMap((state) => {
    const ids = checks.flatMap((check) => (check.state === state ? [check.id] : []));
    return ids.length === 0 ? [] : `${ids.length} ${state}${state === "failed" ? ` (${ids.join(", ")})` : ""}`;
  });
  return `Checks of the ${driver} driver: ${counts.join(", ")}`;
}
