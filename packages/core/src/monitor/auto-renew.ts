// Carries out `certificates.renewBefore`.

import { messageOf, renewalMarginOf } from "@quorate/sdk/internal";
import type { Expiry } from "../cluster/observation.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { hasOtherRollout } from "../cluster/rollout.ts";
import type { Admission } from "../engine/admission.ts";
import type { Policy } from "./policy.ts";

const LONGEST_PAUSE_MS = 60 * 60_000;

/** How long to wait after a failed or refused renewal. */
const renewalPause = (marginMs: number): number => Math.min(LONGEST_PAUSE_MS, marginMs / 4);

/** The certificate that makes a renewal due. A renewal that has not helped is not tried again for a while. */
export function dueForRenewal(
  { operation, roll: rollout }: ClusterRecord,
  [first]: readonly Expiry[],
  marginMs: number,
  now: number,
): Expiry | undefined {
  const renewing = operation.kind === "renew";
  const pauseMs = operation.state === "succeeded" ? marginMs / 2 : renewalPause(marginMs);
  if (renewing && now - Date.parse(operation.endedAt ?? operation.startedAt) < pauseMs) return undefined;
  return first && (rollout?.renews || Date.parse(first.expiresAt) - now <= marginMs) ? first : undefined;
}

/** A renewal would also finish another operation's rollout or rotation, which is for the user to decide. */
export const isHeldBack = (record: ClusterRecord): boolean =>
  hasOtherRollout(record, "renew") || record.authorities?.rotation !== undefined;

export const autoRenew = (admission: Admission): Policy => ({
  start(record, report) {
    const margin = renewalMarginOf(record.spec);
    if (!margin) return undefined;
    let nextTry = 0;
    return {
      async onProbe({ status }) {
        const due = Date.now() >= nextTry && dueForRenewal(record, status.certificates, margin, Date.now());
        if (!due) return;
        nextTry = Date.now() + renewalPause(margin);
        const why = `the certificate of ${due.name} expires at ${due.expiresAt}`;
        const failed = (message: string): void => report({ type: "renewal.failed", message });
        if (isHeldBack(record)) return failed(`${why}, but an upgrade, a change or a rotation is unfinished`);
        await admission.start("renew", { name: record.name, confirm: record.id }).then(
          (started) =>
            report({ type: "renewal.started", message: `renewing in operation ${started?.id}, since ${why}` }),
          (error: unknown) => failed(`${why}: ${messageOf(error)}`),
        );
      },
    };
  },
});
