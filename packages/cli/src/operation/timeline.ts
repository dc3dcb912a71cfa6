// When each step of an operation ran, and which steps decided how long it took.
import type { ClusterEvent, Operation } from "@quorate/sdk/internal";

export interface Span {
  readonly id: string;
  readonly title: string;
  readonly node?: string;
  /** `interrupted` means that the daemon stopped while the step ran. */
  readonly state: "running" | "succeeded" | "failed" | "cancelled" | "interrupted";
  /** From the operation's start. */
  readonly startMs: number;
  readonly durationMs: number;
  readonly critical: boolean;
}

export interface Timeline {
  readonly durationMs: number;
  /** In the order in which they started. */
  readonly steps: readonly Span[];
}

interface Run extends Omit<Span, "state" | "durationMs" | "critical"> {
  readonly awaited: Run | undefined;
  end?: { readonly state: Span["state"]; readonly ms: number };
}

const ENDINGS: Partial<Record<ClusterEvent["type"], Span["state"]>> = {
  "step.succeeded": "succeeded",
  "step.failed": "failed",
  "step.cancelled": "cancelled",
};

/**
 * A step starts as soon as it can, so it is taken to have waited (for an input, a lock or a free slot) for the step
 * that ended just before it. The critical path is that chain, followed back from the last step.
 */
export function timelineOf(operation: Operation, events: readonly ClusterEvent[], now: string): Timeline {
  const since = (time: string): number => Math.max(0, Date.parse(time) - Date.parse(operation.startedAt));
  const runs: Run[] = [];
  const open = new Map<string, Run>();
  let last: Run | undefined;
  let heard = 0;
  const close = (run: Run, state: Span["state"], ms: number): void => {
    run.end = { state, ms };
    open.delete(run.id);
    // A step that was cancelled by another's failure must not displace that failure from the critical path.
    if (state !== "cancelled" || !last || last.end?.state === "succeeded") last = run;
  };

  for (const { type, step, time } of events) {
    const [run, ending] = [step && open.get(step.id), ENDINGS[type]];
    if (type === "operation.resumed") for (const cut of open.values()) close(cut, "interrupted", heard);
    heard = since(time);
    if (run && ending) close(run, ending, heard);
    if (step && type === "step.started") {
      const started = { ...step, startMs: heard, awaited: last };
      runs.push(started);
      open.set(step.id, started);
    }
  }

  const durationMs = Math.max(heard, since(operation.endedAt ?? now));
  const critical = new Set<Run>();
  for (let run = [...open.values()].at(-1) ?? last; run; run = run.awaited) critical.add(run);
  const steps = runs.map((run): Span => {
    const { awaited: _awaited, end = { state: "running", ms: durationMs }, ...step } = run;
    return { ...step, state: end.state, durationMs: Math.max(0, end.ms - run.startMs), critical: critical.has(run) };
  });
  return { durationMs, steps };
}
