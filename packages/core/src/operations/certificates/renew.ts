// Renewing every certificate, expired or not.
import { type Call, type Certificate, refusal } from "@quorate/sdk/internal";
import type { Observed } from "../../cluster/observation.ts";
import { AUTHORITIES, type ClusterNode, type ClusterRecord, nodesIn, stored } from "../../cluster/record.ts";
import { hasOtherRoll, reissuing, unfinishedRoll, withRoll } from "../../cluster/rollout.ts";
import { callOf, isResumed, type Job } from "../../engine/job.ts";
import { type Assessment, assessed, podsLost } from "../../engine/preview.ts";
import { assertBuilt, awaitReady } from "../../engine/readiness.ts";
import { look } from "../../engine/world.ts";
import { findLapsed } from "../../observe/certificates.ts";
import { NAMES, renewAuthorities } from "../../pki/authorities.ts";
import { withLastingAdmin } from "../../pki/rotation.ts";
import { isStopped } from "../../plan/diagnosis.ts";
import { outageOfRoll, PODS_RESTART } from "../../plan/outage.ts";
import { planBoot } from "../../plan/power.ts";
import { isWell } from "../../plan/removal.ts";
import { planRoll } from "../../plan/rollout.ts";
import type { Session } from "../../session/session.ts";
import { readOwnAuthorities } from "../../session/sources.ts";
import { runPower } from "../rollout/downtime.ts";
import { acceptReissue, assertRollable, rollOut } from "../rollout/rollout.ts";

const stoppedIn = (record: ClusterRecord, { nodes }: Observed): ClusterNode[] =>
  nodesIn(record).filter(({ name, leaving }) => isStopped(nodes.get(name)) && !leaving?.parked);

/** Kubernetes cannot vouch for any node once the servers' certificates have expired. */
function lapsedNodes(record: ClusterRecord, observed: Observed, lapsed: readonly Certificate[]): string[] {
  const named = new Set([...lapsed.map(({ node }) => node), ...(record.roll?.lapsed ?? [])]);
  return nodesIn(record).flatMap((node) =>
    (named.has(node.name) || (lapsed.length > 0 && !observed.kubeNodes && node.role === "agent")) &&
    !isWell(node, observed)
      ? node.name
      : [],
  );
}

/** The record with which a renewal begins. It changes nothing. */
async function renewed(session: Session, observed: Observed, call: Call): Promise<ClusterRecord> {
  const { record } = session;
  assertBuilt(record);
  const present = stored(record, "authorities");
  const lapsed = await findLapsed(session, call);
  // Any roll may be the first after an adoption.
  const isFirst = record.roll?.takesOver && !record.roll.changes;
  if (hasOtherRoll(record, "renew") && !isFirst && lapsed.length === 0) {
    const { what, command } = unfinishedRoll(record);
    const stopped = record.stopped ? `Start it with \`quorate start ${record.name}\`. ` : "";
    throw refusal(
      "unfinished",
      `${record.name} has yet to finish ${what}, and a renewal would carry that on`,
      `${stopped}Finish it with \`${command}\` first.`,
    );
  }
  if (lapsed.length === 0 && stoppedIn(record, observed).length === 0) assertRollable(record, observed);
  // The user's files need not be kept, and matter only if they hold a CA with new dates.
  const own = await readOwnAuthorities(record.spec, () => undefined);
  const fresh = await renewAuthorities(record.spec, present, own);
  // While a roll is unfinished, some node may not trust the coming CA yet.
  const authorities = record.roll ? fresh : await withLastingAdmin(record.spec, fresh);
  const next = reissuing(record, authorities, authorities.cluster.cert !== present.cluster.cert);
  return withRoll(next, {
    renews: !hasOtherRoll(record, "renew") || undefined,
    lapsed: lapsedNodes(record, observed, lapsed),
  });
}

export async function assessRenewal(session: Session, call: Call): Promise<Assessment> {
  const { record } = session;
  const observed = await look(session, call);
  const next = await renewed(session, observed, call);
  const booting = planBoot(stoppedIn(record, observed));
  const partial = booting.length > 0;
  const steps = partial ? booting : planRoll(next, observed);
  const prolonged = AUTHORITIES.filter((name) => record.authorities?.[name].cert !== next.authorities?.[name].cert);
  const lapsed = next.roll?.lapsed ?? [];
  return assessed(record, {
    steps,
    partial,
    findings: [
      ...(lapsed.length > 0
        ? [`Certificates have expired on ${lapsed.join(", ")}, which are restarted together.`]
        : []),
      ...prolonged.map((name) => `New dates are given to ${NAMES[name].title}, which keeps its key.`),
    ],
    loss: [
      hasOtherRoll(record, "renew") && `This also finishes ${unfinishedRoll(record).what}`,
      // Of a cluster that is down, nothing can be interrupted.
      ...(observed.kubeNodes ? [next.roll?.restartsPods && PODS_RESTART, outageOfRoll(record)] : []),
      await podsLost(session, observed, { steps }, call),
    ],
  });
}

export async function renew(job: Job): Promise<void> {
  const { session, world } = job;
  const call = callOf(job);
  const observed = await world.observe(call);
  if (!isResumed(job)) await acceptReissue(job, await renewed(session, observed, call));
  const stopped = stoppedIn(session.record, observed);
  if (stopped.length > 0) await runPower(job, planBoot(stopped));
  // A stopped machine's certificates can be read only now, and more may have expired while the operation was paused.
  if (session.record.roll && (stopped.length > 0 || isResumed(job))) {
    const booted = await world.observe(call);
    const lapsed = lapsedNodes(session.record, booted, await findLapsed(session, call));
    await session.save((record) => withRoll(record, { lapsed }));
  }
  await rollOut(job);
  await awaitReady(job);
}
