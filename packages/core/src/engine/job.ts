import type { Call } from "@quorate/sdk/internal";
import { DRIVER_AWAY, failure, messageOf, ProblemError, problemOf } from "@quorate/sdk/internal";
import type { Observation } from "../cluster/observation.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { intentOf } from "../cluster/record-access.ts";
import { draftAccepted, intentUpdated } from "../cluster/transitions/operation.ts";
import type { Transition } from "../cluster/transitions/transition.ts";
import { observeForPlan } from "../observe/planning.ts";
import type { Step } from "../plan/graph.ts";
import { describeStep } from "../plan/graph.ts";
import type { StepType } from "../plan/steps.ts";
import { STEPS } from "../plan/steps.ts";
import type { TaskEvent } from "../scheduler/scheduler.ts";
import { runGraph } from "../scheduler/scheduler.ts";
import type { Session } from "../session/session.ts";
import type { Actions } from "./actions.ts";
import type { Report } from "./events.ts";
import type { Pace } from "./pace.ts";
import type { Services } from "./services.ts";

const STEP_WITHIN_MS = 4 * 60_000;
const SLOW_STEP_WITHIN_MS = 30 * 60_000;

/** The reason with which a stopping daemon aborts its jobs. */
export const SUSPENDED = failure("suspended", "The daemon is stopping, and carries on at its next start");

interface JobParts {
  readonly session: Session;
  readonly signal: AbortSignal;
  readonly report: Report;
  readonly services: Services;
  readonly actions: Actions;
  readonly pace: Pace;
  /** Whoever has cancelled the operation is waiting, so its steps do not wait for a driver that is away. */
  readonly isCleanUp?: boolean;
}

function eventOf(event: TaskEvent): Parameters<Report>[0] {
  if (event.type === "started") return { type: "step.started", message: "started" };
  if (event.type === "retrying")
    return { type: "step.progress", message: `trying again after: ${messageOf(event.error)}` };
  const message = event.type === "failed" ? messageOf(event.error) : event.type;
  return { type: `step.${event.type}`, durationMs: event.durationMs, message };
}

/** One attempt at an operation, new or resumed. `Own` are the keys that it adds to its stored intent. */
export class Job<Own = object> {
  readonly session: Session;
  readonly signal: AbortSignal;
  readonly services: Services;
  readonly call: Call;

  /** `isResumed` is true if an earlier attempt called `accept`, so the work may be half done. */
  constructor(
    private readonly parts: JobParts,
    readonly isResumed = parts.session.record.operation.wanted === undefined,
  ) {
    ({ session: this.session, signal: this.signal, services: this.services } = parts);
    this.call = { signal: parts.signal, progress: (message) => parts.report({ type: "operation.progress", message }) };
  }

  /** The stored record. Until `accept`, it has the spec from before the operation. */
  get record(): ClusterRecord {
    return this.session.record;
  }

  get intent(): Partial<Own> {
    return intentOf<Own>(this.record);
  }

  get isSuspended(): boolean {
    return this.signal.reason === SUSPENDED;
  }

  /** The same job with another signal, for a clean-up that must run after a cancellation. */
  forCleanUp(signal = new AbortController().signal): Job<Own> {
    return new Job({ ...this.parts, signal, isCleanUp: true }, this.isResumed);
  }

  readonly warn = (message: string): void => this.parts.report({ type: "operation.warning", message });

  commit(transition: Transition): Promise<void> {
    return this.session.commit(transition);
  }

  /** Stores the draft as the cluster's record. An error before this is a refusal, and after it a failure. */
  accept(draft = this.record): Promise<void> {
    return this.commit(draftAccepted(draft));
  }

  remember(change: Partial<Own>): Promise<void> {
    return this.commit(intentUpdated(change));
  }

  /** Pass a draft's session to observe the draft's nodes. */
  observe(session = this.session): Promise<Observation> {
    return this.paced(() => observeForPlan(session, this.call));
  }

  paced<T>(work: () => Promise<T>): Promise<T> {
    return this.parts.pace.run(this.record.name, work, this.signal);
  }

  /** Updates the daemon's port forward to the API, if there is one, with the current servers and CAs. */
  async refreshForward(): Promise<void> {
    if (this.record.access === "forwarded") await this.services.forwards.open(this.record);
  }

  /** Runs a graph, with a deadline, retries and events for each step. `around` wraps each try of a step. */
  run(steps: readonly Step[], around = (_step: Step, perform: () => Promise<void>) => perform()): Promise<void> {
    const { session, signal, report, actions } = this.parts;
    const tell = ({ id, title, node }: Step, event: Parameters<Report>[0]): void =>
      report({ ...event, step: { id, title, node } });
    const counts = new Map<string, number>();
    for (const { node = "" } of steps) counts.set(node, (counts.get(node) ?? 0) + 1);
    report({
      type: "operation.planned",
      message: `steps planned: ${steps.length}`,
      planned: Object.fromEntries(counts),
    });
    return runGraph(steps, {
      signal,
      concurrency: 64,
      retryAfterMs: [250, 1000, 3000, 5000],
      deadlineMs: (step) => this.deadlineOf(step),
      report: (step, event) => tell(step, eventOf(event)),
      run: (step, stepSignal) => {
        const progress = (message: string): void => tell(step, { type: "step.progress", message });
        const call = { step, signal: stepSignal, progress, warn: this.warn };
        return around(step, () => actions.perform(session, call)).catch(async (error: unknown) => {
          // Wait for the driver to reconnect, or the step's retry would fail in the same way.
          if (problemOf(error).code === DRIVER_AWAY && !this.parts.isCleanUp)
            await this.services.sessions.awaitDriver(this.record, call).catch(() => undefined);
          // A bare timeout does not say what has timed out.
          if (error !== stepSignal.reason || !(error instanceof ProblemError)) throw error;
          throw new ProblemError({ ...error.problem, message: `"${describeStep(step)}" ${error.message}` });
        });
      },
    });
  }

  private deadlineOf({ type }: Step): number {
    const usual = (STEPS[type] as StepType | undefined)?.slow ? SLOW_STEP_WITHIN_MS : STEP_WITHIN_MS;
    return Math.max(usual * this.session.timeoutScale, this.record.operation.timeoutMs ?? 0);
  }
}
