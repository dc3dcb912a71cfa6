import { setMaxListeners } from "node:events";
import {
  abortable,
  DRIVER_AWAY,
  failure,
  formatDuration,
  LONGEST_TIMEOUT_MS,
  type Operation,
  type Problem,
  problemOf,
  redacted,
  refusal,
  within,
} from "@quorate/sdk/internal";
import { publicOperation } from "../cluster/health.ts";
import type { ClusterRecord, Origin } from "../cluster/record.ts";
import { operationEnded, operationPaused } from "../cluster/transitions/operation.ts";
import type { Sessions } from "../session/sessions.ts";
import type { RecentOperations } from "../store/recent-operations.ts";
import type { Store } from "../store/store.ts";
import type { Actions } from "./actions.ts";
import { type EventSink, type Report, reporter } from "./events.ts";
import { Job, SUSPENDED } from "./job.ts";
import type { OperationType } from "./operation-type.ts";
import { typeOf } from "./operation-type.ts";
import type { Pace } from "./pace.ts";
import type { Services } from "./services.ts";

/** The operation fails after this many, so that a driver that always dies at the same step is not retried for ever. */
const MOST_DRIVER_LOSSES = 3;

type How = "started" | "resumed";

interface Run {
  operation: Operation;
  readonly stop: AbortController;
  readonly ended: Promise<Operation>;
}

/** Runs each cluster's stored operation, and remembers how the recent ones ended. */
export class Runner {
  private readonly runs = new Map<string, Run>();
  private readonly store: Store;
  private readonly sessions: Sessions;

  constructor(
    private readonly types: readonly OperationType[],
    private readonly services: Services,
    readonly recent: RecentOperations,
    private readonly events: EventSink,
    private readonly actions: Actions,
    private readonly pace: Pace,
  ) {
    ({ store: this.store, sessions: this.sessions } = services);
  }

  get busy(): number {
    return this.runs.size;
  }

  running(name: string): Operation | undefined {
    return this.runs.get(name)?.operation;
  }

  assertIdle({ name }: ClusterRecord): void {
    const running = this.running(name);
    if (!running) return;
    const hint = `Follow it with \`quorate wait ${name}\`, or stop it with \`quorate cancel ${name}\`.`;
    throw refusal("busy", `${name} is busy: its ${running.kind} operation is still running`, hint);
  }

  find(matches: (operation: Operation) => boolean): Operation | undefined {
    const current = this.store.list().map(({ name, operation }) => this.running(name) ?? publicOperation(operation));
    // A run that has just removed its record is still running.
    const active = [...this.runs.values()].map(({ operation }) => operation);
    return [...active, ...this.recent.operations.map(publicOperation), ...current]
      .filter(matches)
      .sort((a, b) => b.startedAt.localeCompare(a.startedAt))[0];
  }

  /** The operation that an earlier copy of this request has started, if any. */
  startedBy({ requestId, requestDigest }: Origin): Operation | undefined {
    const stored = [...this.store.list().map(({ operation }) => operation), ...this.recent.operations];
    const earlier = stored.find((operation) => operation.requestId === requestId);
    if (!earlier || earlier.requestDigest === requestDigest) return earlier && this.find(({ id }) => id === earlier.id);
    throw refusal(
      "request-id-reused",
      `The request id ${requestId} has started another request's operation, the ${earlier.kind} of ${earlier.cluster}`,
      "Give each request an id of its own.",
    );
  }

  start(record: ClusterRecord, how: How): Operation {
    const operation = { ...publicOperation(record.operation), paused: undefined };
    const stop = new AbortController();
    setMaxListeners(0, stop.signal);
    const ended = this.run(record, how, stop.signal).finally(() => this.runs.delete(record.name));
    this.runs.set(record.name, { operation, stop, ended });
    return operation;
  }

  /** Returns the operation once it has ended, or as it stands when the signal aborts. */
  async wait(operation: Operation, signal: AbortSignal): Promise<Operation> {
    const run = this.runs.get(operation.cluster);
    return run?.operation.id === operation.id ? abortable(run.ended, signal).catch(() => run.operation) : operation;
  }

  async cancel(operation: Operation): Promise<Operation> {
    const run = this.runs.get(operation.cluster);
    if (run?.operation.id !== operation.id) return operation;
    run.stop.abort(failure("cancelled", `The ${operation.kind} was cancelled`));
    return run.ended;
  }

  /** Stops every operation but leaves it stored as running, so that the next daemon resumes it. */
  async suspend(): Promise<void> {
    for (const { stop } of this.runs.values()) stop.abort(SUSPENDED);
    await Promise.all([...this.runs.values()].map(({ ended }) => ended));
  }

  /** Removes all that the daemon keeps of a cluster. */
  async drop(name: string): Promise<void> {
    this.services.forwards.close(name);
    this.sessions.secrets.drop(name);
    await this.services.access.forget(this.store.get(name));
    await this.store.remove(name);
    await this.sessions.applied.remove(name);
  }

  private async run(record: ClusterRecord, how: How, stop: AbortSignal): Promise<Operation> {
    const operation = { ...publicOperation(record.operation), paused: undefined };
    const publish = reporter(this.events, operation);
    let steps = operation.steps;
    const report: Report = (event) => {
      if (event.type === "step.succeeded") steps++;
      publish(event);
    };
    report({ type: `operation.${how}`, message: `${operation.kind} ${how}` });
    void this.services.history.addOperation(operation);

    const work = (signal: AbortSignal): Promise<void> => this.workUntilDone(record.name, how, signal, report);
    const thrown = await within(record.operation.timeoutMs ?? LONGEST_TIMEOUT_MS, stop, work).then(
      () => undefined,
      problemOf,
    );
    if (thrown && stop.reason === SUSPENDED) return operation;

    const cause = thrown && stop.aborted ? problemOf(stop.reason) : thrown;
    const ended = await this.conclude({ ...operation, steps }, cause);
    await this.services.history.addOperation(ended);
    const durationMs = Date.now() - Date.parse(operation.startedAt);
    const message = ended.error
      ? `${ended.kind} ${ended.state}: ${ended.error.message}`
      : `${ended.kind} succeeded in ${formatDuration(durationMs)}`;
    report({ type: "operation.ended", message, durationMs });
    await this.events.flush();
    return ended;
  }

  /**
   * Retries the operation when a disconnected driver is back. Pauses it for a missing secret, unless it is new and not
   * yet accepted, in which case the client gets a refusal.
   */
  private async workUntilDone(name: string, how: How, signal: AbortSignal, report: Report): Promise<void> {
    const call = { signal, progress: (message: string) => report({ type: "operation.warning", message }) };
    for (let losses = 0; ; ) {
      const supplied = this.sessions.secrets.watch(name);
      await this.sessions.awaitDriver(this.store.get(name), call);
      try {
        if (this.store.get(name).operation.paused) await this.pause(name, undefined);
        return await this.work(this.store.get(name), signal, report);
      } catch (error) {
        const paused = problemOf(error);
        // A step that was polling a machine reports only a timeout, so also ask whether the driver is connected.
        const lost =
          !signal.aborted && (paused.code === DRIVER_AWAY || (await this.sessions.isDriverAway(this.store.get(name))));
        if (lost && ++losses < MOST_DRIVER_LOSSES) continue;
        if (!paused.needs || (how === "started" && this.store.get(name).operation.wanted)) throw error;
        await this.pause(name, paused);
        report({ type: "operation.warning", message: `paused: ${paused.message}` });
        await supplied(signal);
        signal.throwIfAborted();
      }
    }
  }

  private async pause(name: string, paused: Problem | undefined): Promise<void> {
    const run = this.runs.get(name);
    if (run) run.operation = { ...run.operation, paused };
    await this.store.update(name, operationPaused(paused));
  }

  private async work(record: ClusterRecord, signal: AbortSignal, report: Report): Promise<void> {
    const { services, actions, pace } = this;
    const type = typeOf(this.types, record.operation.kind);
    const session = await this.sessions.open(
      record,
      (change) => this.store.update(record.name, change),
      type.readsFiles,
    );
    await type.run(new Job({ session, signal, report, services, actions, pace })).finally(() => session.close());
  }

  /** Stores the outcome. Drops the record of a cluster that was deleted, or whose creation was never accepted. */
  private async conclude(operation: Operation, thrown: Problem | undefined): Promise<Operation> {
    const record = this.store.get(operation.cluster);
    const untouched = record.operation.wanted !== undefined;
    const error = thrown && { ...redacted(thrown), refused: untouched && thrown.code !== "cancelled" };
    const state = !error ? "succeeded" : error.code === "cancelled" ? "cancelled" : untouched ? "refused" : "failed";
    const { requestDigest, drill } = record.operation;
    const ended: Operation = {
      ...operation,
      state,
      endedAt: new Date().toISOString(),
      error,
      drill,
      changes: untouched ? undefined : operation.changes,
    };
    // A full disk must not keep a cluster from being deleted.
    await this.recent.add({ ...ended, requestDigest }).catch(() => undefined);
    try {
      if (record.stage === "proposed" || (record.stage === "deleting" && !error)) {
        await this.drop(record.name);
      } else {
        const saved = await this.store.updateEvenIfFull(record.name, operationEnded({ ...ended, requestDigest }));
        await this.sessions.applied.prune(saved).catch(() => undefined);
        if (saved.access === "forwarded") await this.services.forwards.open(saved);
      }
      return ended;
    } catch (unsaved) {
      const failed: Operation = { ...ended, state: "failed", error: error ?? problemOf(unsaved) };
      await this.recent.add({ ...failed, requestDigest }).catch(() => undefined);
      return failed;
    }
  }
}
