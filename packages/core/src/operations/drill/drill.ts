// Proves failover: cuts each server in turn, under a stream of writes through the endpoint.
import {
  type Call,
  type DrillReport,
  type DrillRound,
  failure,
  formatDuration,
  messageOf,
  refusal,
  sleep,
  waitFor,
  within,
} from "@quorate/sdk/internal";
import { nodesIn, serversIn } from "../../cluster/record.ts";
import { throughEndpoint } from "../../endpoint/client.ts";
import { accept, callOf, intend, isResumed, isSuspended, type Job, runSteps } from "../../engine/job.ts";
import { assertBuilt, assertStarted, awaitHealth, awaitReady, faultsOf, unfinished } from "../../engine/readiness.ts";
import { turnOff } from "../../node/power.ts";
import { whyNoRedundancy, whyNotTakeDown } from "../../plan/outage.ts";
import { type DrillAction, type NodeStep, type PowerAction, planDrill } from "../../plan/power.ts";
import type { Session } from "../../session/session.ts";
import { leaderIn, performPower, restoreDownNode, resumeDownNode } from "../rollout/downtime.ts";
import { verdictOn } from "./verdict.ts";
import { missingOf, removeWrites, WriteStream, writeObject } from "./writes.ts";

/** Several times what an election and a balancer's checks take together. */
const LONGEST_GAP_MS = 15_000;
/** So many writes, which take some 3 s, must get through while the server is down. */
const WRITES_WHILE_DOWN = 15;
const CLEAN_UP_WITHIN_MS = 60_000;
const CLEAN_UP_HURRIEDLY_MS = 5000;

const notAvailable = (cluster: string, why: string, hint: string): Error =>
  failure("not-highly-available", `${cluster} is not highly available: ${why}`, hint);

const saveReport = (session: Session, drill: DrillReport): Promise<void> =>
  session.save((record) => ({ ...record, operation: { ...record.operation, drill } }));

/** The rounds of one drill. A round's writes run from before its server is cut until that is back. */
class Rounds {
  readonly ended: DrillRound[] = [];
  private readonly acknowledged: string[] = [];
  private current: { readonly writes: WriteStream; readonly leader: boolean; stall?: string } | undefined;

  constructor(private readonly session: Session) {}

  perform({ title, node }: NodeStep<PowerAction | DrillAction>, call: Call): Promise<void> {
    switch (title) {
      case "settle":
        return this.settle(node, call);
      case "cut":
        return intend(this.session, { down: node }).then(() => turnOff(this.session, node, "cut", call));
      case "keep writing":
        return this.keepWriting(call);
      case "check the writes":
        return intend(this.session, { down: undefined }).then(() => this.check(node, call));
      default:
        return performPower(this.session, { title, node }, call);
    }
  }

  async stopWriting(): Promise<void> {
    await this.current?.writes.stop();
  }

  private get round(): NonNullable<Rounds["current"]> {
    if (!this.current) throw new Error("No round has begun");
    return this.current;
  }

  private async settle(server: string, call: Call): Promise<void> {
    const { session } = this;
    const write = (signal: AbortSignal): Promise<string> =>
      throughEndpoint(session, server, signal, (kube) => writeObject(kube, signal));
    await waitFor("a write through the endpoint", call, () => write(call.signal));
    const leader = leaderIn(await awaitHealth(session, call)) === server;
    this.current = { writes: new WriteStream(write, session.timeoutScale), leader };
  }

  /** A stall does not fail this step, so that the server comes back and the writes are checked all the same. */
  private async keepWriting({ signal, progress }: Call): Promise<void> {
    const { round, session } = this;
    const { writes } = round;
    const enough = writes.acknowledged.length + WRITES_WHILE_DOWN;
    while (writes.acknowledged.length < enough) {
      if (writes.gapMs > LONGEST_GAP_MS * session.timeoutScale) {
        round.stall = writes.lastError;
        return progress(`no write for ${formatDuration(writes.gapMs)}: ${round.stall}`);
      }
      await sleep(100, signal);
    }
  }

  private async check(server: string, call: Call): Promise<void> {
    const { session, round } = this;
    const { writes, leader, stall } = round;
    await writes.stop();
    const { longestGapMs, acknowledged } = writes;
    this.acknowledged.push(...acknowledged);
    // The server that was cut is the likeliest to have lost something.
    const missing = await waitFor(`${server} to list the writes`, call, () =>
      missingOf(session.kube(server), this.acknowledged, call.signal),
    );
    const result = {
      server,
      leader,
      resumed: stall === undefined,
      longestGapMs,
      acknowledged: acknowledged.length,
      lost: missing.length,
    };
    this.ended.push(result);
    await saveReport(session, { passed: false, rounds: this.ended });
    const fault = verdictOn(result, LONGEST_GAP_MS * session.timeoutScale, stall ?? writes.lastError);
    if (fault) throw notAvailable(session.record.name, fault.why, fault.hint);
  }
}

/** It never throws, and goes on when the job's own signal has aborted. */
async function cleanUp(job: Job): Promise<void> {
  const { session, report } = job;
  const ms = isSuspended(job) ? CLEAN_UP_HURRIEDLY_MS : CLEAN_UP_WITHIN_MS * session.timeoutScale;
  const { progress } = callOf(job);
  await within(ms, undefined, (signal) =>
    waitFor("the API to remove the drill's ConfigMaps", { signal, progress }, async () =>
      removeWrites(await session.anyKube(signal), signal),
    ),
  ).catch((error: unknown) =>
    report({ type: "operation.warning", message: `${messageOf(error)}. The next drill removes them.` }),
  );
}

export async function drill(job: Job): Promise<void> {
  const { session, stored, world } = job;
  const { name } = stored;
  assertBuilt(stored);
  assertStarted(stored);
  await resumeDownNode(job);
  const observed = await world.observe(callOf(job));
  // What was acknowledged is forgotten, and nobody expects a server to be cut whenever the daemon next starts.
  if (isResumed(job)) {
    await cleanUp(job);
    throw failure("cancelled", "The drill was cancelled, since it was cut short");
  }

  const single = whyNoRedundancy(stored);
  const risks = single ? [] : serversIn(stored).map((server) => whyNotTakeDown(stored, observed, server.name));
  const fault = faultsOf(stored, observed) ?? unfinished(stored, observed)?.message ?? risks.find(Boolean);
  if (fault)
    throw refusal(
      "unhealthy",
      `${name} is not healthy enough for a drill: ${fault}`,
      `See \`quorate status ${name}\`.`,
    );
  await accept(job);
  await saveReport(session, { passed: false, rounds: [] });
  if (single)
    throw notAvailable(
      name,
      single,
      `Give it three, as with \`quorate scale ${name} --servers 3\`. No server was taken down.`,
    );

  const rounds = new Rounds(session);
  try {
    await runSteps(job, planDrill(nodesIn(stored), leaderIn(observed)), (step, call) => rounds.perform(step, call));
  } finally {
    await Promise.all([rounds.stopWriting(), restoreDownNode(job)]);
    await cleanUp(job);
  }
  await awaitReady(job);
  await saveReport(session, { passed: true, rounds: rounds.ended });
}
