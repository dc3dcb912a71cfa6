// Proves failover: cuts the power of each server in turn, while writing continuously through the endpoint.

import { failure, messageOf, refusal, waitFor, within } from "@quorate/sdk/internal";
import { leaderIn } from "../../cluster/etcd-health.ts";
import { assertBuilt } from "../../cluster/guards.ts";
import type { Observation } from "../../cluster/observation.ts";
import type { ClusterRecord } from "../../cluster/record.ts";
import { nodesIn, serversIn } from "../../cluster/record-access.ts";
import { drillReported } from "../../cluster/transitions/operation.ts";
import type { Job } from "../../engine/job.ts";
import type { OperationType } from "../../engine/operation-type.ts";
import { awaitReady, faultsOf, unfinished } from "../../engine/readiness.ts";
import { whyNoRedundancy, whyNotTakeDown } from "../../plan/outage.ts";
import { planDrill } from "../../plan/power.ts";
import type { Downtime } from "../rollout/downtime.ts";
import { restoreDownNode, resumeDownNode } from "../rollout/downtime.ts";
import { notAvailable, Rounds } from "./rounds.ts";
import { removeWrites } from "./writes.ts";

const CLEAN_UP_WITHIN_MS = 60_000;
const CLEAN_UP_AT_SHUTDOWN_MS = 5000;

/** Removes the drill's ConfigMaps. Runs after a cancellation too, and never throws. */
async function cleanUp({ session, call, warn, isSuspended }: Job): Promise<void> {
  const ms = isSuspended ? CLEAN_UP_AT_SHUTDOWN_MS : CLEAN_UP_WITHIN_MS * session.timeoutScale;
  await within(ms, undefined, (signal) =>
    waitFor("the API to remove the drill's ConfigMaps", { ...call, signal }, async () =>
      removeWrites(await session.anyKube(signal), signal),
    ),
  ).catch((error: unknown) => warn(`${messageOf(error)}. The next drill removes them.`));
}

function assertHealthy(record: ClusterRecord, observed: Observation): void {
  const servers = whyNoRedundancy(record) ? [] : serversIn(record);
  const risk = servers.map(({ name }) => whyNotTakeDown(record, observed, name)).find(Boolean);
  const why = faultsOf(record, observed) ?? unfinished(record, observed)?.message ?? risk;
  const hint = `See \`quorate status ${record.name}\`.`;
  if (why) throw refusal("unhealthy", `${record.name} is not healthy enough for a drill: ${why}`, hint);
}

async function run(job: Job<Downtime>): Promise<void> {
  const { record } = job;
  assertBuilt(record);
  await resumeDownNode(job);
  const observed = await job.observe();
  // Do not resume: the list of acknowledged writes is lost, and nobody expects a daemon's start to cut a server.
  if (job.isResumed) {
    await cleanUp(job);
    throw failure("cancelled", "The drill was cancelled, since it was interrupted");
  }
  assertHealthy(record, observed);
  await job.accept();
  await job.commit(drillReported({ passed: false, rounds: [] }));
  const single = whyNoRedundancy(record);
  const hint = `Give it three, as with \`quorate scale ${record.name} --servers 3\`. No server was taken down.`;
  if (single) throw notAvailable(record.name, single, hint);

  const rounds = Rounds.of(job.session);
  try {
    await job.run(planDrill(nodesIn(record), leaderIn(observed)), async ({ type, node }, perform) => {
      if (type === "drill.cut") await job.remember({ down: node });
      if (type === "drill.check") await job.remember({ down: undefined });
      await perform();
    });
  } finally {
    await Promise.all([rounds.stopWriting(), restoreDownNode(job)]);
    await cleanUp(job);
  }
  await awaitReady(job);
  await job.commit(drillReported({ passed: true, rounds: rounds.ended }));
}

export const drill: OperationType<"drill", Downtime> = {
  kind: "drill",
  allowedWhile: [],
  preview: async ({ stored }) => ({
    steps: planDrill(nodesIn(stored), undefined),
    losses: [
      !whyNoRedundancy(stored) &&
        `This cuts each server of ${stored.name} in turn, which kills every pod there with no warning`,
    ],
  }),
  run,
};
