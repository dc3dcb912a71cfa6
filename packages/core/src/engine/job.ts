// What the work of every operation is made of.
import {
  type Call,
  failure,
  messageOf,
  type PlannedStep,
  ProblemError,
  patienceOf,
  problemOf,
} from "@quorate/sdk/internal";
import type { Observation } from "../cluster/observation.ts";
import { type ClusterRecord, type Intent, inputsOf } from "../cluster/record.ts";
import type { Step } from "../plan/graph.ts";
import type { Digests } from "../plan/planning.ts";
import { runGraph, type TaskEvent } from "../scheduler/scheduler.ts";
import type { Session } from "../session/session.ts";
import type { Report } from "./events.ts";

const MINUTE = 60_000;
const STEP_WITHIN_MS = 4 * MINUTE;
const TRANSFER_WITHIN_MS = 30 * MINUTE;
const TRANSFERS = new Set([
  "install",
  "stage the bundle",
  "save a snapshot",
  "take a snapshot",
  "keep a snapshot",
  "load the snapshot",
  "restore etcd",
  "free the database",
  "restore its setup",
  "end its pods",
]);

/** All that planning needs of the outside, and so all that a simulation replaces. */
export interface World {
  observe(call: Call): Promise<Observation>;
  digests(call: Call): Promise<Digests>;
  /** Throws every reason why the machines that the cluster lacks cannot be had. */
  preflight(observed: Observation, call: Call): Promise<void>;
  perform(step: Step, call: Call): Promise<void>;
  /** Follows each run of steps. */
  settle(): Promise<void>;
}

export interface Job {
  /** Its record has the wanted spec already. */
  readonly session: Session;
  /** The record as it was when the job began. */
  readonly stored: ClusterRecord;
  readonly world: World;
  readonly signal: AbortSignal;
  readonly report: Report;
}

export const callOf = ({ signal, report }: Job): Call => ({
  signal,
  progress: (message) => report({ type: "operation.progress", message }),
});

/** Only these read the user's files, and apply manifests. */
export const takesIn = (kind: ClusterRecord["operation"]["kind"]): boolean =>
  ["create", "apply", "scale"].includes(kind);

/** Stores the session's spec, inputs and nodes as the cluster's. An error before this is a refusal, and after it a failure. */
export function accept({ session }: Job, also = (record: ClusterRecord): ClusterRecord => record): Promise<void> {
  const { spec, nodes, seed, lastSlot } = session.record;
  const inputs = inputsOf(session.record);
  return session.save(({ operation: { wanted: _accepted, ...operation }, ...record }) =>
    also({
      ...record,
      ...inputs,
      spec,
      nodes,
      seed,
      lastSlot,
      operation,
      stage: record.stage === "proposed" ? "building" : record.stage,
    }),
  );
}

export const intend = (session: Session, change: Intent): Promise<void> =>
  session.save(({ operation, ...record }) => ({
    ...record,
    operation: { ...operation, intent: { ...operation.intent, ...change } },
  }));

/** It was accepted before, and so may be half done. */
export const isResumed = ({ stored }: Job): boolean => stored.operation.wanted === undefined;

/** What a stopping daemon aborts its jobs with. */
export const SUSPENDED = failure("suspended", "The daemon is stopping, and carries on at its next start");

export const isSuspended = ({ signal }: Job): boolean => problemOf(signal.reason).code === SUSPENDED.problem.code;

function reportStep(report: Report, { id, title, node }: PlannedStep, event: TaskEvent): void {
  const step = { id, title, node };
  if (event.type === "retrying")
    report({ type: "step.progress", step, message: `trying again after: ${messageOf(event.error)}` });
  else if (event.type === "started") report({ type: "step.started", step, message: "started" });
  else
    report({
      type: `step.${event.type}`,
      step,
      durationMs: event.durationMs,
      message: event.type === "failed" ? messageOf(event.error) : event.type,
    });
}

/** Runs a graph, with a deadline, retries and events for each step. */
export function runSteps<S extends PlannedStep>(
  { session, signal, report }: Job,
  steps: readonly S[],
  perform: (step: S, call: Call) => Promise<void>,
): Promise<void> {
  const planned = new Map<string, number>();
  for (const { node = "" } of steps) planned.set(node, (planned.get(node) ?? 0) + 1);
  report({
    type: "operation.planned",
    message: `steps planned: ${steps.length}`,
    planned: Object.fromEntries(planned),
  });
  return runGraph(steps, {
    signal,
    concurrency: 64,
    retryAfterMs: [250, 1000, 3000, 5000],
    deadlineMs: ({ title }) =>
      Math.max(
        (TRANSFERS.has(title) ? TRANSFER_WITHIN_MS : STEP_WITHIN_MS) * patienceOf(session.record.spec),
        session.record.operation.timeoutMs ?? 0,
      ),
    report: (step, event) => reportStep(report, step, event),
    async run(step, stepSignal) {
      const progress = (message: string): void =>
        report({ type: "step.progress", step: { id: step.id, title: step.title, node: step.node }, message });
      await perform(step, { signal: stepSignal, progress }).catch((error: unknown) => {
        throw error === stepSignal.reason && error instanceof ProblemError
          ? new ProblemError({ ...error.problem, message: `${step.id} ${error.message}` })
          : error;
      });
    },
  });
}
