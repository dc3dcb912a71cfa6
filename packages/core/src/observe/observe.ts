import { type AddonName, type Call, sleep, within } from "@quorate/sdk/internal";
import pLimit from "p-limit";
import { faultOf } from "../clients/connection.ts";
import { assertReachable } from "../clients/dial.ts";
import type { MemberStatus } from "../clients/etcd/client.ts";
import { listNodes } from "../clients/kube/nodes.ts";
import { presentAddons } from "../cluster/addons.ts";
import { localEndpoint } from "../cluster/addresses.ts";
import { type Condition, type Fault, fault, type Reason } from "../cluster/conditions.ts";
import { isSetUp } from "../cluster/drift.ts";
import type { Drift, MachineFacts, NodeObservation, Observation } from "../cluster/observation.ts";
import { type Member, quorum } from "../cluster/quorum.ts";
import { nodesIn, serversIn } from "../cluster/record-access.ts";
import { MACHINES_AT_ONCE, type Session, silentCall } from "../session/session.ts";
import { readFacts } from "../session/shell.ts";
import { addonCondition } from "./addons.ts";
import { expiries } from "./expiries.ts";
import { assertDnsAnswers } from "./services.ts";

const ANSWER_WITHIN_MS = 5000;
const ELECTION_WITHIN_MS = 5000;

/** "quick" runs no command on any machine, so it skips DNS, and the add-ons too. Only "status" and "planning" check for drift. */
type Depth = "quick" | "health" | "status" | "planning";

type Probe<T> = (signal: AbortSignal) => Promise<T>;
type Answer<T> = { readonly ok: true; readonly value: T } | Fault;

/** Runs a probe with a timeout, and returns its failure as a condition instead of throwing. */
async function ask<T>(session: Session, parent: AbortSignal, reason: Reason, probe: Probe<T>): Promise<Answer<T>> {
  try {
    return { ok: true, value: await within(ANSWER_WITHIN_MS * session.timeoutScale, parent, probe) };
  } catch (error) {
    parent.throwIfAborted();
    return faultOf(error, reason);
  }
}

/** Tries three times, since a balancer or a Service may pick a server that has only just failed. */
async function askAgain(session: Session, parent: AbortSignal, reason: Reason, probe: Probe<void>): Promise<Condition> {
  let answer = await ask(session, parent, reason, probe);
  for (let tries = 1; !answer.ok && tries < 3; tries++) {
    await sleep(300 * session.timeoutScale, parent);
    answer = await ask(session, parent, reason, probe);
  }
  return answer;
}

async function askEach<T>(names: readonly string[], question: (name: string) => Promise<T>): Promise<Map<string, T>> {
  return new Map(await pLimit(MACHINES_AT_ONCE).map(names, async (name) => [name, await question(name)] as const));
}

const answerOf = <T>(answer: Answer<T> | undefined): T | undefined => (answer?.ok ? answer.value : undefined);

/** If a quorum of voters answers and none leads, an election is under way, and this waits for its result. */
async function askEtcd(
  session: Session,
  running: readonly string[],
  parent: AbortSignal,
): Promise<Map<string, Answer<MemberStatus>>> {
  const voters = serversIn(session.record).filter(({ voted }) => voted).length;
  for (const started = Date.now(); ; await sleep(250 * session.timeoutScale, parent)) {
    const answers = await askEach(running, (name) =>
      ask(session, parent, "EtcdUnhealthy", (signal) => session.etcd(name).status(signal)),
    );
    const statuses = [...answers.values()].flatMap((answer) => answerOf(answer) ?? []);
    const electing = statuses.length >= quorum(voters) && !statuses.some(({ leads }) => leads);
    if (!electing || Date.now() - started > ELECTION_WITHIN_MS * session.timeoutScale) return answers;
  }
}

function etcdHealth(answer: Answer<MemberStatus> | undefined, hasLeader: boolean): NodeObservation["etcd"] {
  if (!answer?.ok) return answer;
  const { errors, leads, isLearner: _learner, ...report } = answer.value;
  // A member names its old leader until its own election timer runs out.
  return errors.length > 0 || !hasLeader
    ? { ...fault("EtcdUnhealthy", errors.join(", ") || "no leader"), leads, report }
    : { ok: true, leads, report };
}

async function observeServers(
  session: Session,
  running: readonly string[],
  depth: Depth,
  parent: AbortSignal,
): Promise<{ servers: Map<string, NodeObservation>; members?: Member[] }> {
  const statuses = await askEtcd(session, session.record.spec.etcd?.external ? [] : running, parent);
  const voters = running.filter((name) => answerOf(statuses.get(name))?.isLearner === false);
  const leader = voters.find((name) => answerOf(statuses.get(name))?.leads);
  const source = leader ?? voters[0];
  const [members, apis] = await Promise.all([
    source === undefined
      ? undefined
      : ask(session, parent, "EtcdUnhealthy", (signal) => session.etcd(source).members("local", signal)),
    askEach(running, (name) =>
      ask(session, parent, "ApiServerNotReady", (signal) => session.kube(name).assertReady(signal)),
    ),
  ]);
  // A ready API server has just read from etcd, so etcd has a leader even if the daemon cannot reach it. That is enough
  // for a status, but a plan needs a leader that the daemon can reach.
  const leaderImplied = voters.some((name) => answerOf(statuses.get(name))?.knowsLeader && apis.get(name)?.ok);
  const hasLeader = leader !== undefined || (depth !== "planning" && leaderImplied);
  const servers = new Map(
    running.map((name) => [name, { etcd: etcdHealth(statuses.get(name), hasLeader), api: apis.get(name) }]),
  );
  return { servers, members: answerOf(members) };
}

async function observeExternalEtcd(
  session: Session,
  via: string | undefined,
  parent: AbortSignal,
): Promise<Observation["externalEtcd"]> {
  const endpoints = session.record.spec.etcd?.external?.endpoints;
  if (!endpoints || via === undefined) return undefined;
  return askEach(endpoints, async (endpoint) => {
    const answer = await ask(session, parent, "EtcdUnhealthy", (signal) =>
      session.externalEtcd(via, endpoint).status(signal),
    );
    return etcdHealth(answer, true) ?? fault("EtcdUnhealthy", "no answer");
  });
}

async function observeAddons(
  session: Session,
  serving: string,
  nodes: NonNullable<Observation["kubeNodes"]>,
  parent: AbortSignal,
): Promise<Observation["addons"]> {
  const { record } = session;
  const conditions = new Map<AddonName, Condition>();
  for (const name of presentAddons(record)) {
    const probe: Probe<Condition> = (signal) => addonCondition(session.kube(serving), record, name, nodes, signal);
    const condition = answerOf(await ask(session, parent, "ApiUnavailable", probe));
    if (condition) conditions.set(name, condition);
  }
  return conditions;
}

/** A check that fails or times out reports no drift. */
async function observeDrift(
  session: Session,
  serving: string | undefined,
  seen: Observation,
  parent: AbortSignal,
): Promise<Drift[]> {
  if (!isSetUp(session.record)) return [];
  const questions = (session.hooks.driftChecks ?? []).flatMap((check) => check(session, serving, seen));
  const drift: Drift[] = [...(seen.addons ?? [])].flatMap(([part, health]) =>
    !health.ok && health.reason === "AddonMissing" ? { part, what: health.message } : [],
  );
  for (const question of questions)
    drift.push(...(answerOf(await ask(session, parent, "ApiUnavailable", question)) ?? []));
  return drift;
}

/** Observes the machines, etcd and Kubernetes, and changes nothing. It fails only when the driver does. */
export async function observe(session: Session, depth: Exclude<Depth, "quick">, call: Call): Promise<Observation> {
  await session.listMachines(call);
  return observeListed(session, depth, call);
}

/** Like `observe`, but reuses the session's last list of machines. */
export async function observeListed(session: Session, depth: Depth, call: Call): Promise<Observation> {
  const { record, machines, unclaimed } = session;
  const { signal: parent } = call;
  const running = nodesIn(record).filter(({ name }) => machines.get(name)?.state === "running");
  // A recovery left the `parked` servers behind. If they return, they may form a quorum of the old etcd cluster.
  const ours = running.filter(({ role, leaving }) => role === "server" && !leaving?.parked);
  const started = record.authorities ? ours.map(({ name }) => name) : [];
  const checksDrift = depth === "status" || depth === "planning";
  // A plan needs every machine's facts, while a status reports those that it can get.
  const factsOn = async (name: string): Promise<MachineFacts | undefined> =>
    depth === "planning"
      ? readFacts(session, name, call)
      : answerOf(
          await ask(session, parent, "MachineUnreachable", (signal) => readFacts(session, name, silentCall(signal))),
        );

  const [externalEtcd, { servers, members }, facts] = await Promise.all([
    observeExternalEtcd(session, started[0], parent),
    observeServers(session, started, depth, parent),
    askEach(checksDrift ? running.map(({ name }) => name) : [], factsOn),
  ]);

  const serving = started.find((name) => servers.get(name)?.api?.ok);
  // A quick probe skips a forwarded endpoint: it is the daemon itself, and each connection opens a stream to a server.
  const local = depth === "quick" && record.access === "forwarded" ? undefined : localEndpoint(record);
  const [kubeNodes, endpoint, dns] = await Promise.all([
    serving === undefined
      ? undefined
      : ask(session, parent, "ApiUnavailable", (signal) => listNodes(session.kube(serving), signal)),
    serving === undefined || !local
      ? undefined
      : askAgain(session, parent, "EndpointUnreachable", (signal) =>
          depth === "quick" ? session.endpoint(local).assertReady(signal) : assertReachable(record, local, signal),
        ),
    serving === undefined || depth === "quick" || !record.installed.includes("dns")
      ? undefined
      : askAgain(session, parent, "DnsNotAnswering", (signal) =>
          assertDnsAnswers(session, serving, silentCall(signal)),
        ),
  ]);

  const nodes = new Map(
    nodesIn(record).map(({ name }) => [
      name,
      { machine: machines.get(name), unclaimed: unclaimed.has(name), facts: facts.get(name), ...servers.get(name) },
    ]),
  );
  const certificates = depth === "health" || depth === "status" ? expiries(session, started) : undefined;
  const addons =
    serving !== undefined && kubeNodes?.ok && depth !== "quick"
      ? await observeAddons(session, serving, kubeNodes.value, parent)
      : undefined;
  const observed = {
    nodes,
    members,
    kubeNodes: answerOf(kubeNodes),
    endpoint,
    dns,
    addons,
    certificates,
    externalEtcd,
  };
  return checksDrift ? { ...observed, drift: await observeDrift(session, serving, observed, parent) } : observed;
}
