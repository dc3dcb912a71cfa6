import { setMaxListeners } from "node:events";
import {
  abortable,
  failure,
  formatDuration,
  LONGEST_TIMEOUT_MS,
  type Operation,
  type Problem,
  problemOf,
  within,
} from "@quorate/sdk";
import { publicOperation } from "../cluster/health.ts";
import { type ClusterRecord, withSpec } from "../cluster/record.ts";
import type { Forwards } from "../machine/forwards.ts";
import { Session } from "../machine/session.ts";
import type { Store } from "../store/store.ts";
import { converge } from "./converge.ts";
import type { Drivers } from "./drivers.ts";
import { type EventSink, type Report, redacted, reporter } from "./events.ts";

const RELEASE_WITHIN_MS = 4 * 60_000;
const REMEMBERED = 500;
const SUSPENDED = failure("suspended", "The daemon is stopping, and carries on at its next start");

interface Run {
  readonly operation: Operation;
  readonly stop: AbortController;
  readonly ended: Promise<Operation>;
}

/** Runs each cluster's stored operation, and remembers how the recent ones ended. */
export class Runner {
  private readonly runs = new Map<string, Run>();
  /** A deleted or refused cluster has no record to hold its last operation. */
  private readonly recent: Operation[] = [];

  constructor(
    private readonly store: Store,
    private readonly drivers: Drivers,
    private readonly events: EventSink,
    private readonly forwards: Forwards,
  ) {}

  get busy(): number {
    return this.runs.size;
  }

  running(name: string): Operation | undefined {
    return this.runs.get(name)?.operation;
  }

  find(matches: (operation: Operation) => boolean): Operation | undefined {
    const current = this.store.list().map(({ name, operation }) => this.running(name) ?? publicOperation(operation));
    // A run that has just removed its record is still running.
    const active = [...this.runs.values()].map(({ operation }) => operation);
    return [...active, ...this.recent, ...current]
      .filter(matches)
      .sort((a, b) => b.startedAt.localeCompare(a.startedAt))[0];
  }

  start(record: ClusterRecord, how: "started" | "resumed"): Operation {
    const operation = publicOperation(record.operation);
    const stop = new AbortController();
    setMaxListeners(0, stop.signal);
    const ended = this.run(record, how, stop.signal).finally(() => this.runs.delete(record.name));
    this.runs.set(record.name, { operation, stop, ended });
    return operation;
  }

  /** Gives the operation as it ended, or as it stands when the signal aborts. */
  async wait(operation: Operation, signal: AbortSignal): Promise<Operation> {
    const run = this.runs.get(operation.cluster);
    return run?.operation.id === operation.id ? abortable(run.ended, signal).catch(() => operation) : operation;
  }

  async cancel(operation: Operation): Promise<Operation> {
    const run = this.runs.get(operation.cluster);
    if (run?.operation.id !== operation.id) return operation;
    run.stop.abort(failure("cancelled", `The ${operation.kind} was cancelled`));
    return run.ended;
  }

  /** Stops every operation, and leaves it stored as running. */
  async suspend(): Promise<void> {
    for (const { stop } of this.runs.values()) stop.abort(SUSPENDED);
    await Promise.all([...this.runs.values()].map(({ ended }) => ended));
  }

  private async run(record: ClusterRecord, how: "started" | "resumed", stop: AbortSignal): Promise<Operation> {
    const operation = publicOperation(record.operation);
    const publish = reporter(this.events, operation);
    let steps = operation.steps;
    const report: Report = (event) => {
      if (event.type === "step.succeeded") steps++;
      publish(event);
    };
    report({ type: `operation.${how}`, message: `${operation.kind} ${how}` });

    const work = (signal: AbortSignal): Promise<void> => this.work(record, signal, report);
    const thrown = await within(record.operation.timeoutMs ?? LONGEST_TIMEOUT_MS, stop, work).then(
      () => undefined,
      problemOf,
    );
    if (thrown && stop.reason === SUSPENDED) return operation;

    const ended = await this.conclude(
      { ...operation, steps },
      thrown && stop.aborted ? problemOf(stop.reason) : thrown,
    );
    const durationMs = Date.now() - Date.parse(operation.startedAt);
    const message = ended.error
      ? `${ended.kind} ${ended.state}: ${ended.error.message}`
      : `${ended.kind} succeeded in ${formatDuration(durationMs)}`;
    report({ type: "operation.ended", message, durationMs });
    await this.events.flush();
    this.recent.unshift(ended);
    this.recent.splice(REMEMBERED);
    return ended;
  }

  private async work(record: ClusterRecord, signal: AbortSignal, report: Report): Promise<void> {
    const driver = await this.drivers.get(record.spec.driver.name);
    const wanted = withSpec(record, record.operation.wanted ?? record.spec);
    const session = new Session(wanted, driver, (change) => this.store.update(record.name, change));
    try {
      if (record.operation.kind !== "delete")
        return await converge({ session, stored: record, forwards: this.forwards, signal, report });
      const progress = (message: string): void => report({ type: "operation.progress", message });
      progress("releasing the machines");
      await within(RELEASE_WITHIN_MS, signal, (releasing) =>
        session.fleet.release("all", { signal: releasing, progress }),
      );
    } finally {
      session.close();
    }
  }

  /** Stores the outcome. A cluster that is gone, or that never came to be, keeps no record. */
  private async conclude(operation: Operation, thrown: Problem | undefined): Promise<Operation> {
    const record = this.store.get(operation.cluster);
    const untouched = record.operation.wanted !== undefined;
    const error = thrown && { ...redacted(thrown), refused: untouched && thrown.code !== "cancelled" };
    const state = !error ? "succeeded" : error.code === "cancelled" ? "cancelled" : untouched ? "refused" : "failed";
    const ended: Operation = { ...operation, state, endedAt: new Date().toISOString(), error };
    try {
      if (record.stage === "proposed" || (operation.kind === "delete" && !error)) {
        this.forwards.close(record.name);
        await this.store.remove(record.name);
      } else {
        const seen = state === "succeeded" || untouched ? {} : { seen: undefined };
        const saved = await this.store.update(record.name, (latest) => ({ ...latest, ...seen, operation: ended }));
        if (saved.access === "forwarded") await this.forwards.open(saved);
      }
      return ended;
    } catch (unsaved) {
      return { ...ended, state: "failed", error: error ?? problemOf(unsaved) };
    }
  }
}
