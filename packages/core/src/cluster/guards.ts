// The states in which a cluster refuses an operation.

import { ProblemError, problemOf, refusal } from "@quorate/sdk/internal";
import type { ClusterRecord } from "./record.ts";

export function assertNotDeleting({ name, stage }: ClusterRecord): void {
  if (stage === "deleting")
    throw refusal("half-deleted", `${name} is partly deleted`, `Run \`quorate delete ${name}\` to finish deleting it.`);
}

/** `why` is appended to the message, and says what `protect` forbids here. */
export function assertUnprotected({ name, spec, stage }: ClusterRecord, why = ""): void {
  if (spec.protect && stage !== "proposed")
    throw refusal("protected", `${name} has \`protect: true\`${why}`, "Apply its file with `protect: false` first.");
}

/** Any other operation would finish the recovery, and so lose data without the user's confirmation. */
export function assertNotRecovering({ name, rebuild: recovery }: ClusterRecord): void {
  const hint = `Run \`quorate recover ${name}\` to finish it.`;
  if (recovery) throw refusal("half-recovered", `A recovery or restore of ${name} is unfinished`, hint);
}

export function assertBuilt({ name, stage }: ClusterRecord): void {
  const hint = `Finish creating it with \`quorate apply ${name}\`, or remove it with \`quorate delete ${name}\`.`;
  if (stage !== "built") throw refusal("not-ready", `${name} has never been Ready`, hint);
}

export function assertStarted({ name, stopped }: ClusterRecord): void {
  if (stopped) throw refusal("stopped", `${name} is stopped`, `Start it with \`quorate start ${name}\`.`);
}

export function assertConfirmed({ id }: ClusterRecord, confirm: string | undefined, loss: string): void {
  if (confirm !== id) throw refusal("needs-confirmation", loss, `To go ahead, send "confirm": "${id}".`);
}

/** For `.catch`: rethrows the error as a refusal, which tells the client that nothing was changed. */
export function asRefusal(error: unknown): never {
  throw new ProblemError({ ...problemOf(error), refused: true });
}
