import type { Call, DrillRound } from "@quorate/sdk/internal";
import { failure, formatDuration, sleep, waitFor } from "@quorate/sdk/internal";
import { leaderIn } from "../../cluster/etcd-health.ts";
import { drillReported } from "../../cluster/transitions/operation.ts";
import { throughEndpoint } from "../../endpoint/client.ts";
import { awaitHealth } from "../../engine/readiness.ts";
import { turnOff } from "../../node/power.ts";
import type { ActionTable } from "../../session/action.ts";
import type { Session } from "../../session/session.ts";
import { verdictOn } from "./verdict.ts";
import { missingOf, WriteStream, writeObject } from "./writes.ts";

/** Several times as long as an etcd election and a load balancer's health checks together. */
const LONGEST_GAP_MS = 15_000;
/** This many writes, about 3 s of them, must succeed while the server is down. */
const WRITES_WHILE_DOWN = 15;

export const notAvailable = (cluster: string, why: string, hint: string): Error =>
  failure("not-highly-available", `${cluster} is not highly available: ${why}`, hint);

/** The rounds of one drill. Each writes from before its server is cut until the server is back. */
export class Rounds {
  readonly ended: DrillRound[] = [];
  private readonly acknowledged: string[] = [];
  private current: { readonly writes: WriteStream; readonly leader: boolean; stall?: string } | undefined;
  private static readonly running = new WeakMap<Session, Rounds>();

  /** The rounds of the drill that runs in this session. */
  static of(session: Session): Rounds {
    const rounds = Rounds.running.get(session) ?? new Rounds(session);
    Rounds.running.set(session, rounds);
    return rounds;
  }

  private constructor(private readonly session: Session) {}

  async stopWriting(): Promise<void> {
    await this.current?.writes.stop();
  }

  private get round(): NonNullable<Rounds["current"]> {
    if (!this.current) throw new Error("No round has begun");
    return this.current;
  }

  async startWrites(server: string, call: Call): Promise<void> {
    const { session } = this;
    const write = (signal: AbortSignal): Promise<string> =>
      throughEndpoint(session, server, signal, (kube) => writeObject(kube, signal));
    await waitFor("a write through the endpoint", call, () => write(call.signal));
    const leader = leaderIn(await awaitHealth(session, call)) === server;
    this.current = { writes: new WriteStream(write, session.timeoutScale), leader };
  }

  /** A stall does not fail this step, so that the server is still restarted and the writes are still checked. */
  async keepWriting({ signal, progress }: Call): Promise<void> {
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

  async check(server: string, call: Call): Promise<void> {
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
    await session.commit(drillReported({ passed: false, rounds: this.ended }));
    const fault = verdictOn(result, LONGEST_GAP_MS * session.timeoutScale, stall ?? writes.lastError);
    if (fault) throw notAvailable(session.record.name, fault.why, fault.hint);
  }
}

export const drillActions = (): ActionTable => ({
  "drill.start-writes": (session, { name }, call) => Rounds.of(session).startWrites(name, call),
  "drill.cut": (session, { name }, call) => turnOff(session, name, "cut", call),
  "drill.keep-writing": (session, _node, call) => Rounds.of(session).keepWriting(call),
  "drill.check": (session, { name }, call) => Rounds.of(session).check(name, call),
});
