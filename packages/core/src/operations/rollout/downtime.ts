// Taking nodes down for a while: the steps, and putting back the node that an operation has down.
import { type Call, messageOf, problemOf, waitFor, within } from "@quorate/sdk/internal";
import { listNodes } from "../../clients/kube/nodes.ts";
import { isServing, memberOfNode, type Observation } from "../../cluster/observation.ts";
import { type ClusterNode, nodesIn, serversIn, withoutJoiningServers } from "../../cluster/record.ts";
import { callOf, intend, isSuspended, type Job, runSteps } from "../../engine/job.ts";
import { register } from "../../kubeadm/node.ts";
import { drain } from "../../kubeadm/removal.ts";
import { awaitControlPlane, awaitRestartedNode } from "../../kubeadm/wait-ready.ts";
import { API_ENDS_WITHIN_SECONDS, haltControlPlane } from "../../node/halt.ts";
import { endPods } from "../../node/pod-shutdown.ts";
import { giveUpVip, turnOff, turnOn } from "../../node/power.ts";
import { observe } from "../../observe/observe.ts";
import { whyNotTakeDown } from "../../plan/outage.ts";
import { type NodeStep, type PowerAction, planPowerOn, planWaitReady } from "../../plan/power.ts";
import { isDrained } from "../../plan/rollout.ts";
import type { Session } from "../../session/session.ts";

/** Whoever has cancelled an operation is waiting for its end. */
const RETURN_WITHIN_MS = 45_000;

/** A daemon that is stopping has less time, and the next one does the rest. */
const HURRIED_MS = 3000;

type Action = (session: Session, node: ClusterNode, call: Call) => Promise<void>;

export const leaderIn = ({ nodes }: Observation): string | undefined =>
  [...nodes].find(([, { etcd }]) => etcd?.ok && etcd.leads)?.[0];

/** The gate before a server goes down. A leader then hands over, which spares the others an election. */
export function moveLeaderAway(session: Session, { name }: ClusterNode, call: Call): Promise<void> {
  const probe = async (): Promise<void> => {
    const observed = await observe(session, "health", call);
    const { etcd, api } = observed.nodes.get(name) ?? {};
    // The others do without it already, and may be waiting for what a roll is about to give it.
    if (session.record.roll && !etcd?.ok && !api?.ok) return;
    const why = whyNotTakeDown(withoutJoiningServers(session.record), observed, name);
    if (why) throw new Error(why);
    const heir = serversIn(session.record).find(
      (other) => other.name !== name && isServing(observed.nodes.get(other.name)),
    );
    const member = heir && memberOfNode(observed, heir);
    if (!member || leaderIn(observed) !== name) return;
    await session.etcd(name).moveLeader(member, call.signal);
    call.progress(`${member.name} leads now`);
  };
  return waitFor(`the other servers to do without ${name}`, call, probe, { everyMs: 500 * session.timeoutScale });
}

/** A node that is too broken to end in good order must still go off. */
const ifItCan =
  (action: Action): Action =>
  async (session, node, call) => {
    if (!session.isRunning(node.name)) return;
    await action(session, node, call).catch((error: unknown) => {
      if (problemOf(error).code !== "command-failed") throw error;
      call.progress(messageOf(error));
    });
  };

async function halt(session: Session, { name, role }: ClusterNode, call: Call): Promise<void> {
  const othersServeOn = session.record.operation.kind === "restart";
  if (othersServeOn && role === "server") await giveUpVip(session, name, call);
  await haltControlPlane(session, name, call, othersServeOn ? API_ENDS_WITHIN_SECONDS : 0);
}

const ACTIONS: Readonly<Record<PowerAction, Action>> = {
  drain,
  "end its pods": ifItCan((session, { name }, call) => endPods(session, name, call)),
  "hand over": moveLeaderAway,
  halt: ifItCan(halt),
  "power off": (session, { name }, call) => turnOff(session, name, "off", call),
  boot: (session, { name }, call) => turnOn(session, name, call),
  "await the server": awaitControlPlane,
  "await Ready": awaitRestartedNode,
};

export function performPower(
  session: Session,
  { title, node: name }: Pick<NodeStep, "title" | "node">,
  call: Call,
): Promise<void> {
  const node = nodesIn(session.record).find((each) => each.name === name);
  if (!node) throw new Error(`${session.record.name} has no node ${name}`);
  return ACTIONS[title](session, node, call);
}

export const runPower = (job: Job, steps: readonly NodeStep[]): Promise<void> =>
  runSteps(job, steps, (step, call) => performPower(job.session, step, call));

const takenDown = ({ record }: Session): ClusterNode[] =>
  nodesIn(record).filter(({ name }) => name === record.operation.intent?.down);

/** For an operation that is taken up again. */
export async function resumeDownNode(job: Job): Promise<void> {
  const down = takenDown(job.session);
  if (down.length === 0) return;
  try {
    await runPower(job, planPowerOn(down));
    await runPower(job, planWaitReady(down));
    await intend(job.session, { down: undefined });
  } finally {
    if (job.signal.aborted) await restoreDownNode(job);
  }
}

/** For an operation that ends early, so it goes on when the job's own signal has aborted. It never throws. */
export async function restoreDownNode(job: Job): Promise<void> {
  const { session, report } = job;
  const down = takenDown(session);
  if (down.length === 0) return;
  try {
    await runPower({ ...job, signal: new AbortController().signal }, planPowerOn(down));
    // A daemon that is stopping cannot wait.
    if (isSuspended(job)) return;
    await within(RETURN_WITHIN_MS * session.timeoutScale, undefined, (signal) =>
      runPower({ ...job, signal }, planWaitReady(down)),
    );
  } catch (error) {
    const message = `${down[0]?.name} is not back yet: ${messageOf(error)}. See to it with \`quorate start ${session.record.name}\`.`;
    report({ type: "operation.warning", message });
  }
}

/** Opens the drained nodes to pods again. Like `putBack`, it outlives the job's own signal, and never throws. */
export async function uncordon(job: Job): Promise<void> {
  const { session, report } = job;
  const { progress } = callOf(job);
  await within(isSuspended(job) ? HURRIED_MS : RETURN_WITHIN_MS * session.timeoutScale, undefined, async (signal) => {
    const call = { signal, progress };
    const found = await waitFor("the API", call, async () => listNodes(await session.anyKube(signal), signal));
    for (const node of nodesIn(session.record))
      if (isDrained(found.get(node.name))) await register(session, node, call);
  }).catch((error: unknown) => {
    const message = `A node may still be closed to pods: ${messageOf(error)}. Open it with \`quorate start ${session.record.name}\`.`;
    report({ type: "operation.warning", message });
  });
}
