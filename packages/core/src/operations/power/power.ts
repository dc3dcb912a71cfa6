// Stops and starts a cluster.

import { failure, refusal, within } from "@quorate/sdk/internal";
import { assertBuilt } from "../../cluster/guards.ts";
import type { ClusterNode } from "../../cluster/record-access.ts";
import { nodesIn, serversIn } from "../../cluster/record-access.ts";
import { phaseSeen } from "../../cluster/transitions/operation.ts";
import { publishEndpoint } from "../../endpoint/endpoint.ts";
import type { Job } from "../../engine/job.ts";
import type { OperationType } from "../../engine/operation-type.ts";
import { awaitReady, isSettled, unfinished } from "../../engine/readiness.ts";
import { findExpired } from "../../kubeadm/expired.ts";
import { planPowerOn, planRestoreSetup, planStop, planWaitReady } from "../../plan/power.ts";
import { refusalOf } from "../../plan/refusals.ts";
import type { Session } from "../../session/session.ts";
import { recordBaseline } from "../rollout/actions.ts";

const LEADER_WITHIN_MS = 1500;
const LIST_WITHIN_MS = 2 * 60_000;

/** The nodes whose machines can be turned off and on, and a message about the unreachable ones. */
async function listReachable(job: Job): Promise<{ nodes: ClusterNode[]; unreached?: string }> {
  const { session } = job;
  const { record, machines } = session;
  assertBuilt(record);
  await within(LIST_WITHIN_MS * session.timeoutScale, job.signal, (signal) =>
    session.listMachines({ ...job.call, signal }),
  );
  const lost = [...machines.values()].filter(({ state }) => state === "unreachable");
  const unreached = lost.map(({ name, why }) => `${name} is unreachable (${why})`).join("; ") || undefined;
  const nodes = nodesIn(record).filter(({ name }) => machines.has(name) && !lost.includes(session.machine(name)));
  if (nodes.length > 0) return { nodes, unreached };
  const why = unreached ?? `${record.name} has no machines left`;
  throw refusal("machine-unreachable", why, `See \`quorate status ${record.name}\`.`);
}

/** Asks only etcd, since a full observation of an unhealthy cluster would take longer than stopping it. */
function findLeader(session: Session, parent: AbortSignal): Promise<string | undefined> {
  const servers = session.record.spec.etcd?.external ? [] : serversIn(session.record);
  const leads = async (name: string, signal: AbortSignal): Promise<string> =>
    (await session.etcd(name).status(signal)).leads ? name : Promise.reject(new Error("it follows"));
  return within(LEADER_WITHIN_MS * session.timeoutScale, parent, (signal) =>
    Promise.any(servers.map(({ name }) => leads(name, signal))),
  ).catch(() => undefined);
}

export const stop: OperationType<"stop"> = {
  kind: "stop",
  allowedWhile: ["stopped"],
  // Does not contact the cluster, so that a broken one stops at once. Only the user's own hosts need confirmation.
  preview: async ({ stored }) => ({
    steps: planStop(nodesIn(stored), undefined),
    losses: [
      stored.borrowed &&
        !stored.stopped &&
        `This ends every pod of ${stored.name}, and its API, until it is started again`,
    ],
  }),
  async run(job) {
    const { session, record } = job;
    const { nodes, unreached } = await listReachable(job);
    const leader = await findLeader(session, job.signal);
    await job.accept({ ...record, stopped: true });
    // After an interrupted stop, part of the cluster is down, and that must not become the baseline.
    if (!record.stopped) await recordBaseline(session, job.call);
    await job.run(planStop(nodes, leader));
    if (unreached) throw failure("machine-unreachable", `${unreached}. The other nodes are stopped`);
    await job.commit(phaseSeen(record.operation.id, { phase: "Stopped", at: new Date().toISOString() }));
  },
};

async function assertUnexpired(job: Job): Promise<void> {
  const { name } = job.session.record;
  const expired = await findExpired(job.session, job.call);
  const first = expired.find(({ node }) => node) ?? expired[0];
  if (first)
    throw failure(
      "certificates-expired",
      `${name} is down because its certificates have expired: ${first.name}${first.node ? ` on ${first.node}` : ""} at ${first.expiresAt}${expired.length > 1 ? `, and ${expired.length - 1} more` : ""}`,
      `Run \`quorate certs renew ${name}\`, which needs no API.`,
    );
}

export const start: OperationType<"start"> = {
  kind: "start",
  allowedWhile: ["protected", "stopped"],
  preview: async ({ stored }) => ({ steps: planPowerOn(nodesIn(stored)) }),
  // Starts all that it can before it reports a fault, since a repair needs the other nodes running.
  async run(job) {
    const { nodes } = await listReachable(job);
    await job.accept({ ...job.record, stopped: undefined });
    // Skip `parked` servers: a recovery has abandoned them, and they could form a quorum of their own.
    await job.run(planPowerOn(nodes.filter(({ leaving }) => !leaving?.parked)));
    let observed = await job.observe();
    const setup = planRestoreSetup(job.record, observed);
    if (setup.length > 0) {
      await job.run(setup);
      observed = await job.observe();
    }
    await assertUnexpired(job);
    // The driver's load balancer may be gone.
    if (!observed.endpoint?.ok) await publishEndpoint(job.session, job.call);
    const broken = refusalOf(job.record, observed);
    if (broken) throw broken;
    await job.run(planWaitReady(nodes.filter((node) => isSettled(node, observed))));
    const pending = unfinished(job.record, observed);
    if (pending) throw pending;
    await awaitReady(job);
  },
};
