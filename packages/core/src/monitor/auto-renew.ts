// Carries out `certificates.renewBefore`.

import { type ClusterStatus, messageOf, renewalMarginOf, renewsByDefault } from "@quorate/sdk/internal";
import { isIdle } from "../cluster/health.ts";
import type { Expiry } from "../cluster/observation.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { hasOtherRollout, unfinishedRollout } from "../cluster/rollout.ts";
import type { Admission } from "../engine/admission.ts";
import { whyNoRedundancy } from "../plan/outage.ts";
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

/** Why the daemon leaves a renewal that is due to the user. */
function whyHeldBack(record: ClusterRecord, { nodes }: ClusterStatus): string | undefined {
  if (record.stopped) return "the cluster is stopped";
  if (isHeldBack(record)) return "an upgrade, a change or a rotation is unfinished";
  const stopped = nodes.flatMap(({ name, machine }) => (machine === "stopped" ? name : []));
  if (stopped.length > 0 && renewsByDefault(record.spec)) return `a renewal would start ${stopped.join(", ")}`;
}

/** What went wrong with the last operation, if it was a renewal. `first` is within the margin now. */
function faultOfLast({ operation }: ClusterRecord, first: Expiry, marginMs: number): string | undefined {
  const { kind, error, startedAt } = operation;
  if (kind !== "renew") return undefined;
  if (error) return `the last renewal ended: ${error.message}`;
  if (Date.parse(first.expiresAt) - Date.parse(startedAt) <= marginMs) return "the last renewal did not extend it";
}

export function autoRenew(admission: Admission): Policy {
  /** By cluster id. A refusal starts no operation, so the record does not have it. It stands until the next one. */
  const refusals = new Map<string, { after: string; cause: string }>();
  return {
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
          const held = whyHeldBack(record, status);
          if (held) return report({ type: "renewal.failed", message: `${why}, but ${held}` });
          try {
            const started = await admission.start("renew", { name: record.name, confirm: record.id });
            report({ type: "renewal.started", message: `renewing in operation ${started?.id}, since ${why}` });
          } catch (error) {
            refusals.set(record.id, { after: record.operation.id, cause: messageOf(error) });
            report({ type: "renewal.failed", message: `${why}: ${messageOf(error)}` });
          }
        },
      };
    },

    async trouble(record, status) {
      const { id, name, spec, operation, roll: rollout } = record;
      const [margin, [first]] = [renewalMarginOf(spec), status.certificates];
      if (!margin || !first || operation.state === "running") return undefined;
      if (!rollout?.renews && Date.parse(first.expiresAt) - Date.now() > margin) return undefined;
      const refused = refusals.get(id);
      const cause =
        whyHeldBack(record, status) ??
        (refused?.after === operation.id ? refused.cause : faultOfLast(record, first, margin));
      if (!cause) return undefined;
      return {
        problem: `the certificates are not renewed, and that of ${first.name} is valid until ${first.expiresAt}: ${cause}`,
        advice: isHeldBack(record)
          ? `Run \`${unfinishedRollout(record).command}\`, after which the daemon renews the certificates.`
          : `Fix that cause, and run \`quorate certs renew ${name}\`.`,
      };
    },

    note(record, { certificates: [first] }) {
      const [margin, why] = [renewalMarginOf(record.spec), whyNoRedundancy(record)];
      if (!margin || !first || !why || !isIdle(record)) return undefined;
      const dueAt = Date.parse(first.expiresAt) - margin;
      if (dueAt < Date.now() || dueAt - Date.now() > margin / 4) return undefined;
      return `the daemon renews the certificates at ${new Date(dueAt).toISOString()}, which takes the API down for a while, since ${why}: run \`quorate certs renew ${record.name}\` to choose the time yourself`;
    },
  };
}
