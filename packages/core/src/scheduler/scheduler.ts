import { setMaxListeners } from "node:events";
import { failure, ProblemError, problemOf, sleep, within } from "@quorate/sdk/internal";
import pLimit from "p-limit";

interface Task {
  readonly id: string;
  /** Ids of tasks that come earlier in the list. */
  readonly after: readonly string[];
  readonly holds?: string;
}

export type TaskEvent =
  | { readonly type: "started" }
  | { readonly type: "retrying"; readonly error: unknown }
  | { readonly type: "succeeded" | "cancelled"; readonly durationMs: number }
  | { readonly type: "failed"; readonly durationMs: number; readonly error: unknown };

interface Schedule<T extends Task> {
  readonly signal: AbortSignal;
  readonly concurrency: number;
  /** The pause before each further try of a task whose error is retryable. */
  readonly retryAfterMs: readonly number[];
  deadlineMs(task: T): number;
  run(task: T, signal: AbortSignal): Promise<void>;
  report(task: T, event: TaskEvent): void;
}

async function withRetries<T extends Task>(task: T, schedule: Schedule<T>, signal: AbortSignal): Promise<void> {
  let cause: string | undefined;
  for (const pause of [...schedule.retryAfterMs, undefined]) {
    try {
      return await schedule.run(task, signal);
    } catch (error) {
      const problem = problemOf(error);
      if (cause && signal.aborted && problem.code === "timeout" && !problem.message.includes(cause))
        throw new ProblemError({
          ...problem,
          message: `${problem.message}. The previous attempt failed with: ${cause}`,
        });
      if (signal.aborted || pause === undefined || !problem.retryable) throw error;
      cause = problem.message;
      schedule.report(task, { type: "retrying", error });
      await sleep(pause, signal).catch(() => Promise.reject(error));
    }
  }
}

/**
 * Runs each task once its `after` tasks have succeeded, its lock is free and `concurrency` allows. The first failure
 * cancels the rest. No task is still running when the promise settles.
 */
export async function runGraph<T extends Task>(tasks: readonly T[], schedule: Schedule<T>): Promise<void> {
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  const follow = (): void => stop.abort(schedule.signal.reason);
  if (schedule.signal.aborted) follow();
  schedule.signal.addEventListener("abort", follow);

  const room = pLimit(schedule.concurrency);
  const locks = new Map(tasks.map(({ holds }) => [holds, holds === undefined ? undefined : pLimit(1)]));
  const failures: { task: T; error: unknown }[] = [];

  const attempt = async (task: T): Promise<void> => {
    if (stop.signal.aborted) return;
    const started = performance.now();
    const durationMs = (): number => Math.round(performance.now() - started);
    schedule.report(task, { type: "started" });
    try {
      await within(schedule.deadlineMs(task), stop.signal, (signal) => withRetries(task, schedule, signal));
      schedule.report(task, { type: "succeeded", durationMs: durationMs() });
    } catch (error) {
      // When the whole graph runs out of time, every running task has failed, and each has its own cause.
      if (stop.signal.aborted && problemOf(stop.signal.reason).code !== "timeout") {
        return schedule.report(task, { type: "cancelled", durationMs: durationMs() });
      }
      failures.push({ task, error });
      schedule.report(task, { type: "failed", durationMs: durationMs(), error });
      stop.abort(failure("cancelled", `${task.id} failed`));
    }
  };

  const ended = new Map<string, Promise<void>>();
  for (const task of tasks) {
    const earlier = task.after.map(
      (id) => ended.get(id) ?? Promise.reject(new Error(`${task.id} follows the unknown ${id}`)),
    );
    // Take the lock first, so that a task waiting for it does not count towards `concurrency`.
    const start = (): Promise<void> => locks.get(task.holds)?.(() => room(attempt, task)) ?? room(attempt, task);
    ended.set(task.id, Promise.all(earlier).then(start));
  }
  const outcomes = await Promise.allSettled(ended.values());
  schedule.signal.removeEventListener("abort", follow);

  // The earliest failed task in the list is the likeliest cause of the other failures.
  const [first] = failures.sort((a, b) => tasks.indexOf(a.task) - tasks.indexOf(b.task));
  if (first) throw first.error;
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  stop.signal.throwIfAborted();
}
