// Renews every certificate, expired or not.

import { type Call, type Certificate, refusal } from "@quorate/sdk/internal";
import { assertBuilt } from "../../cluster/guards.ts";
import type { Observation } from "../../cluster/observation.ts";
import { CA_NAMES, type ClusterRecord } from "../../cluster/record.ts";
import type { ClusterNode } from "../../cluster/record-access.ts";
import { nodesIn, required } from "../../cluster/record-access.ts";
import { hasOtherRollout, unfinishedRollout, withReissue, withRollout } from "../../cluster/rollout.ts";
import { expiredNodesFound } from "../../cluster/transitions/rollout.ts";
import type { Job } from "../../engine/job.ts";
import { podsLost } from "../../engine/losses.ts";
import type { ClusterView, OperationType, Preview } from "../../engine/operation-type.ts";
import { awaitReady } from "../../engine/readiness.ts";
import { findExpired } from "../../kubeadm/expired.ts";
import { observeForPlan } from "../../observe/planning.ts";
import { CA_INFO, renewCAs } from "../../pki/authorities.ts";
import { withLastingAdmin } from "../../pki/rotation.ts";
import { isStopped } from "../../plan/diagnosis.ts";
import { outageOfRollout, PODS_RESTART } from "../../plan/outage.ts";
import { planPowerOn } from "../../plan/power.ts";
import { isHealthy } from "../../plan/removal.ts";
import { planRollout } from "../../plan/rollout.ts";
import type { Session } from "../../session/session.ts";
import { readUserCAs } from "../../session/sources.ts";
import { assertCanRollOut, rollOut } from "../rollout/rollout.ts";

const stoppedIn = (record: ClusterRecord, { nodes }: Observation): ClusterNode[] =>
  nodesIn(record).filter(({ name, leaving }) => isStopped(nodes.get(name)) && !leaving?.parked);

/** The unhealthy nodes with expired certificates. If the API is down too, every agent is assumed to be one. */
function nodesWithExpired(record: ClusterRecord, observed: Observation, expired: readonly Certificate[]): string[] {
  const named = new Set([...expired.map(({ node }) => node), ...(record.roll?.lapsed ?? [])]);
  return nodesIn(record).flatMap((node) =>
    (named.has(node.name) || (expired.length > 0 && !observed.kubeNodes && node.role === "agent")) &&
    !isHealthy(node, observed)
      ? node.name
      : [],
  );
}

/** The record with which a renewal begins. Changes nothing. */
async function renewed(session: Session, observed: Observation, call: Call): Promise<ClusterRecord> {
  const { record } = session;
  assertBuilt(record);
  const present = required(record, "authorities");
  const expired = await findExpired(session, call);
  // A renewal may serve as the first rollout after an adoption.
  const isFirst = record.roll?.takesOver && !record.roll.changes;
  if (hasOtherRollout(record, "renew") && !isFirst && expired.length === 0) {
    const { what, command } = unfinishedRollout(record);
    const stopped = record.stopped ? `Start it with \`quorate start ${record.name}\`. ` : "";
    throw refusal(
      "unfinished",
      `${record.name} has yet to finish ${what}, and a renewal would carry that on`,
      `${stopped}Finish it with \`${command}\` first.`,
    );
  }
  if (expired.length === 0 && stoppedIn(record, observed).length === 0) assertCanRollOut(record, observed);
  // The user's CA files may be gone. They matter only if they hold a renewed CA.
  const own = await readUserCAs(record.spec, () => undefined);
  const fresh = await renewCAs(record.spec, present, own);
  // During an unfinished rollout, some node may not trust the next CA yet, so the admin credential stays.
  const authorities = record.roll ? fresh : await withLastingAdmin(record.spec, fresh);
  const next = withReissue(record, authorities, authorities.cluster.cert !== present.cluster.cert);
  return withRollout(next, {
    renews: !hasOtherRollout(record, "renew") || undefined,
    lapsed: nodesWithExpired(record, observed, expired),
  });
}

async function preview({ session, call }: ClusterView): Promise<Preview> {
  const { record } = session;
  const observed = await observeForPlan(session, call);
  const next = await renewed(session, observed, call);
  const booting = planPowerOn(stoppedIn(record, observed));
  const partial = booting.length > 0;
  const steps = partial ? booting : planRollout(next, observed);
  const renewedCAs = CA_NAMES.filter((name) => record.authorities?.[name].cert !== next.authorities?.[name].cert);
  const expired = next.roll?.lapsed ?? [];
  return {
    steps,
    partial,
    findings: [
      ...(expired.length > 0
        ? [`Certificates have expired on ${expired.join(", ")}, which are restarted together.`]
        : []),
      ...renewedCAs.map((name) => `New dates are given to ${CA_INFO[name].title}, which keeps its key.`),
    ],
    losses: [
      hasOtherRollout(record, "renew") && `This also finishes ${unfinishedRollout(record).what}`,
      // A cluster whose API is down has nothing to interrupt.
      ...(observed.kubeNodes ? [next.roll?.restartsPods && PODS_RESTART, outageOfRollout(record)] : []),
      await podsLost(session, observed, { steps }, call),
    ],
  };
}

async function run(job: Job): Promise<void> {
  const { session, call } = job;
  const observed = await job.observe();
  if (!job.isResumed) await job.accept({ ...(await renewed(session, observed, call)), stopped: undefined });
  const stopped = stoppedIn(job.record, observed);
  if (stopped.length > 0) await job.run(planPowerOn(stopped));
  // A stopped machine's certificates can be read only now, and more may have expired while the operation was paused.
  if (job.record.roll && (stopped.length > 0 || job.isResumed)) {
    const booted = await job.observe();
    await job.commit(expiredNodesFound(nodesWithExpired(job.record, booted, await findExpired(session, call))));
  }
  await rollOut(job);
  await awaitReady(job);
}

export const renew: OperationType<"renew"> = { kind: "renew", allowedWhile: ["protected", "stopped"], preview, run };
