// Observe, plan, store the intent, run, and again until nothing is left.

import {
  type Call,
  DRIVER_AWAY,
  failure,
  messageOf,
  ProblemError,
  patienceOf,
  problemOf,
  untestedNote,
  within,
} from "@quorate/sdk/internal";
import { observedPhase } from "../cluster/health.ts";
import { withSpec } from "../cluster/membership.ts";
import { type Observed, strangeNodes } from "../cluster/observed.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import type { Bundles } from "../host/bundles.ts";
import type { Forwards } from "../machine/forwards.ts";
import type { Session } from "../machine/session.ts";
import { readSources, type Sources } from "../machine/sources.ts";
import type { Step } from "../plan/graph.ts";
import { type Plan, plan } from "../plan/plan.ts";
import { runGraph, type TaskEvent } from "../scheduler/scheduler.ts";
import { perform } from "./actions.ts";
import type { Report } from "./events.ts";
import { observe } from "./observe.ts";
import { preflight } from "./preflight.ts";

const MINUTE = 60_000;
const STEP_WITHIN_MS = 4 * MINUTE;
const UPLOAD_WITHIN_MS = 30 * MINUTE;
const OBSERVE_WITHIN_MS = 2 * MINUTE;
const MOST_ROUNDS = 8;

export interface Proposal {
  readonly observed: Observed;
  readonly sources: Sources;
  readonly plan: Plan;
}

/** A connection may drop just then. */
function look(session: Session, call: Call): Promise<Observed> {
  const once = (): Promise<Observed> =>
    within(OBSERVE_WITHIN_MS * patienceOf(session.record.spec), call.signal, (signal) =>
      observe(session, "planning", { ...call, signal }),
    );
  return once().catch((error: unknown) => (problemOf(error).retryable ? once() : Promise.reject(error)));
}

const warning =
  (report: Report) =>
  (message: string): void =>
    report({ type: "operation.warning", message });

/** The first plan for the session's spec, which `stored` does not have yet. It changes nothing. */
export async function propose(session: Session, stored: ClusterRecord, call: Call): Promise<Proposal> {
  const sources = await readSources(session.record.spec);
  const observed = await look(session, call);
  session.record = withSpec(
    stored,
    session.record.spec,
    strangeNodes(observed).flatMap(({ podCIDR }) => podCIDR ?? []),
  );
  return { observed, sources, plan: plan(session.record, observed, sources.digests) };
}

function reportStep(report: Report, { id, title, node }: Step, event: TaskEvent): void {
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

export interface Convergence {
  readonly session: Session;
  readonly stored: ClusterRecord;
  readonly forwards: Forwards;
  readonly bundles: Bundles;
  readonly signal: AbortSignal;
  readonly report: Report;
  awaitDriver(call: Call): Promise<void>;
}

function runPlan(
  { session, forwards, bundles, signal, report, awaitDriver }: Convergence,
  steps: readonly Step[],
  sources: Sources,
): Promise<void> {
  const planned = new Map<string, number>();
  for (const { node = "" } of steps) planned.set(node, (planned.get(node) ?? 0) + 1);
  report({ type: "operation.planned", message: `planned ${steps.length} steps`, planned: Object.fromEntries(planned) });
  return runGraph(steps, {
    signal,
    concurrency: 64,
    retryAfterMs: [250, 1000, 3000, 5000],
    deadlineMs: ({ title }) =>
      Math.max(
        (title === "install" ? UPLOAD_WITHIN_MS : STEP_WITHIN_MS) * patienceOf(session.record.spec),
        session.record.operation.timeoutMs ?? 0,
      ),
    report: (step, event) => reportStep(report, step, event),
    async run(step, stepSignal) {
      const progress = (message: string): void =>
        report({ type: "step.progress", step: { id: step.id, title: step.title, node: step.node }, message });
      await perform(
        step,
        session,
        { signal: stepSignal, progress },
        { sources, forwards, bundles, warn: warning(report) },
      ).catch(async (error: unknown) => {
        // The next try is worth making only once the driver is back.
        if (problemOf(error).code === DRIVER_AWAY)
          await awaitDriver({ signal: stepSignal, progress }).catch(() => undefined);
        throw error === stepSignal.reason && error instanceof ProblemError
          ? new ProblemError({ ...error.problem, message: `${step.id} ${error.message}` })
          : error;
      });
    },
  });
}

export async function converge(convergence: Convergence): Promise<void> {
  const { session, stored, signal, report } = convergence;
  const call: Call = { signal, progress: (message) => report({ type: "operation.progress", message }) };
  if (stored.stage === "proposed")
    for (const message of untestedNote(session.record.spec.kubernetes?.version))
      report({ type: "operation.warning", message });

  const first = await propose(session, stored, call);
  await preflight(session, first.observed, convergence.bundles, call, warning(report));
  const { spec, nodes, seed, lastSlot } = session.record;
  await session.save(({ operation: { wanted: _accepted, ...operation }, ...record }) => {
    return {
      ...record,
      spec,
      nodes,
      seed,
      lastSlot,
      operation,
      stage: record.stage === "proposed" ? "building" : record.stage,
    };
  });

  let { observed, plan: next } = first;
  for (let round = 1; next.steps.length > 0; round++) {
    if (round > MOST_ROUNDS)
      throw failure(
        "not-settling",
        `${spec.name} keeps changing. It still needs: ${next.steps.map(({ id }) => id).join(", ")}`,
      );
    await runPlan(convergence, next.steps, first.sources);
    if (session.record.access === "forwarded") await convergence.forwards.open(session.record);
    observed = await look(session, call);
    next = plan(session.record, observed, first.sources.digests);
  }
  await session.save((record) => ({
    ...record,
    stage: "built",
    seen: { phase: observedPhase(record, observed), at: new Date().toISOString() },
  }));
}
