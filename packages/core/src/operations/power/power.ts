// Stopping a cluster, starting it, and restarting its nodes in turn.
import { failure, type ProblemError, refusal, within } from "@quorate/sdk/internal";
import type { Observation } from "../../cluster/observation.ts";
import { type ClusterNode, type ClusterRecord, nodesIn, serversIn } from "../../cluster/record.ts";
import { publishEndpoint } from "../../endpoint/endpoint.ts";
import { accept, callOf, intend, isResumed, type Job, runSteps } from "../../engine/job.ts";
import { assertBuilt, assertStarted, awaitReady, isSettled, unfinished } from "../../engine/readiness.ts";
import { recordBaseline } from "../../observe/baseline.ts";
import { findExpired } from "../../observe/certificates.ts";
import { whyNotTakeDown } from "../../plan/outage.ts";
import { planPowerOn, planRestart, planStop, planWaitReady } from "../../plan/power.ts";
import { planRestoreSetup } from "../../plan/refit.ts";
import { refusalOf } from "../../plan/refusals.ts";
import type { Session } from "../../session/session.ts";
import { leaderIn, performPower, restoreDownNode, resumeDownNode, runPower, uncordon } from "../rollout/downtime.ts";

const LEADER_WITHIN_MS = 1500;
const LIST_WITHIN_MS = 2 * 60_000;

/** The nodes whose machines can be turned off and on, and a word on those that cannot be asked. */
async function survey(job: Job): Promise<{ nodes: ClusterNode[]; unreached?: string }> {
  const { session } = job;
  const { record, machines } = session;
  assertBuilt(record);
  await within(LIST_WITHIN_MS * session.timeoutScale, job.signal, (signal) =>
    session.listMachines({ ...callOf(job), signal }),
  );
  const lost = [...machines.values()].filter(({ state }) => state === "unreachable");
  const unreached = lost.map(({ name, why }) => `${name} is unreachable (${why})`).join("; ") || undefined;
  const nodes = nodesIn(record).filter(({ name }) => machines.has(name) && !lost.includes(session.machine(name)));
  if (nodes.length > 0) return { nodes, unreached };
  throw refusal(
    "machine-unreachable",
    unreached ?? `${record.name} has no machines left`,
    `See \`quorate status ${record.name}\`.`,
  );
}

/** A whole look at a sick cluster would take longer than stopping it. */
function findLeader(session: Session, parent: AbortSignal): Promise<string | undefined> {
  const servers = session.record.spec.etcd?.external ? [] : serversIn(session.record);
  const leads = async (name: string, signal: AbortSignal): Promise<string> =>
    (await session.etcd(name).status(signal)).leads ? name : Promise.reject(new Error("it follows"));
  return within(LEADER_WITHIN_MS * session.timeoutScale, parent, (signal) =>
    Promise.any(servers.map(({ name }) => leads(name, signal))),
  ).catch(() => undefined);
}

export async function stop(job: Job): Promise<void> {
  const { session } = job;
  const { nodes, unreached } = await survey(job);
  const leader = await findLeader(session, job.signal);
  await accept(job, (record) => ({ ...record, stopped: true }));
  // One that was cut short has stopped some of it already.
  if (!job.stored.stopped) await recordBaseline(session, callOf(job));
  await runPower(job, planStop(nodes, leader));
  if (unreached) throw failure("machine-unreachable", `${unreached}. The other nodes are stopped`);
  await session.save((record) => ({ ...record, seen: { phase: "Stopped", at: new Date().toISOString() } }));
}

async function assertUnexpired(job: Job): Promise<void> {
  const { name } = job.session.record;
  const lapsed = await findExpired(job.session, callOf(job));
  const first = lapsed.find(({ node }) => node) ?? lapsed[0];
  if (first)
    throw failure(
      "certificates-expired",
      `${name} is down because its certificates have expired: ${first.name}${first.node ? ` on ${first.node}` : ""} at ${first.expiresAt}${lapsed.length > 1 ? `, and ${lapsed.length - 1} more` : ""}`,
      `Run \`quorate certs renew ${name}\`, which needs no API.`,
    );
}

/** It starts all that it can before it finds fault, since a repair needs the others running. */
export async function start(job: Job): Promise<void> {
  const { session, world } = job;
  const { nodes } = await survey(job);
  await accept(job, (record) => ({ ...record, stopped: undefined }));
  // Servers that were given up could otherwise form a quorum of their own.
  await runPower(job, planPowerOn(nodes.filter(({ leaving }) => !leaving?.parked)));

  let observed = await world.observe(callOf(job));
  const refit = planRestoreSetup(session.record, observed);
  if (refit.length > 0) {
    await runSteps(job, refit, world.perform);
    observed = await world.observe(callOf(job));
  }
  await assertUnexpired(job);
  // A driver's balancer may be gone.
  if (!observed.endpoint?.ok) await publishEndpoint(session, callOf(job));
  const broken = refusalOf(session.record, observed);
  if (broken) throw broken;
  await runPower(job, planWaitReady(nodes.filter((node) => isSettled(node, observed))));
  const pending = unfinished(session.record, observed);
  if (pending) throw pending;
  await awaitReady(job);
}

function whyNotRestart(record: ClusterRecord, observed: Observation): ProblemError | undefined {
  const hint = `Bring it back first, with \`quorate start ${record.name}\` or \`quorate repair ${record.name}\`.`;
  for (const { name } of serversIn(record)) {
    const why = whyNotTakeDown(record, observed, name);
    if (why) return refusal("would-lose-quorum", `Cannot restart ${name}: ${why}`, hint);
  }
  const off = nodesIn(record).find(({ name }) => observed.nodes.get(name)?.machine?.state !== "running");
  if (off) return refusal("machine-down", `Cannot restart ${off.name}: its machine is not running`, hint);
  return refusalOf(record, observed) ?? unfinished(record, observed);
}

export async function restart(job: Job): Promise<void> {
  const { session, stored, world } = job;
  const done = (): readonly string[] => session.record.operation.intent?.done ?? [];
  assertBuilt(stored);
  assertStarted(stored);
  await resumeDownNode(job);
  const observed = await world.observe(callOf(job));
  if (!isResumed(job)) {
    const refused = whyNotRestart(stored, observed);
    if (refused) throw refused;
    await accept(job);
    await recordBaseline(session, callOf(job));
  } else await uncordon(job);
  const left = nodesIn(stored).filter(({ name }) => !done().includes(name));
  // A kubelet that is away would never confirm that a pod has ended.
  const drains = (name: string): boolean =>
    stored.nodes.length > 1 && observed.kubeNodes?.get(name)?.condition === "ready";
  await runSteps(job, planRestart(left, leaderIn(observed), drains), async (step, call) => {
    if (step.title === "end its pods") await intend(session, { down: step.node });
    await performPower(session, step, call);
    if (step.title === "power off") await intend(session, { done: [...done(), step.node] });
    if (step.title === "await Ready") await intend(session, { down: undefined });
  }).catch(async (error: unknown) => {
    await restoreDownNode(job);
    if (left.some(({ name }) => drains(name))) await uncordon(job);
    throw error;
  });
  await awaitReady(job);
}
