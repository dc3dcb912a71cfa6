import type { Recovery } from "../../cluster/record.ts";
import { accept, callOf, type Job } from "../../engine/job.ts";
import { assertAccountedFor, assertQuorumLost, withRecovery } from "../../plan/recovery.ts";
import { converge } from "../apply/converge.ts";

async function decide(job: Job, asked: Recovery): Promise<void> {
  const { session, world } = job;
  const call = callOf(job);
  const observed = await world.observe(call);
  await world.digests(call);
  // The request was checked too, but a daemon may have restarted since.
  assertAccountedFor(session.record, observed, asked.lost);
  if (session.record.operation.kind === "recover") assertQuorumLost(session.record, observed, asked.lost);
  session.record = withRecovery(session.record, observed, asked);
  await world.preflight(await world.observe(call), call);
  const { rebuild } = session.record;
  await accept(job, (record) => ({
    ...record,
    rebuild,
    stopped: undefined,
    operation: { ...record.operation, intent: undefined },
  }));
}

export async function recover(job: Job): Promise<void> {
  const asked = job.stored.operation.intent?.rebuild;
  if (asked) await decide(job, asked);
  await converge({ ...job, stored: job.session.record });
}
