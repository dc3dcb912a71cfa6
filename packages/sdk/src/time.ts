import { setMaxListeners } from "node:events";
import parseDuration from "parse-duration";
import type { Call } from "./driver.ts";
import { failure, messageOf, ProblemError, problem, problemOf } from "./problem.ts";

/** The longest that a timer can run: 24 days. */
export const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  return ms < 120_000 ? `${Number((ms / 1000).toFixed(1))} s` : `${Number((ms / 60_000).toFixed(1))} min`;
}

/** parse-duration skips whatever it does not understand, so the text is checked first. */
const DURATION = /^(\d+(\.\d+)? ?([num]?s|secs?|seconds?|m|mins?|minutes?|h|hours?|d|days?|w|weeks?) ?)+$/;

/** Parses `90s`, `1h30m`, `2 days`, Go's durations, or a bare number of seconds. Anything else gives NaN. */
export function millisecondsIn(duration: string): number {
  const text = /^\d+$/.test(duration) ? `${duration}s` : duration;
  return DURATION.test(text) ? Number(parseDuration(text)) : Number.NaN;
}

/** Settles as `work` does, or with the signal's reason as soon as there is one. */
export function abortable<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

export async function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const elapsed = new Promise<void>((resolve) => {
    timer = setTimeout(resolve, ms);
  });
  await (signal ? abortable(elapsed, signal) : elapsed).finally(() => clearTimeout(timer));
}

/** Runs `work` with a signal that also aborts after `ms`. On Node 20, `AbortSignal.any` can lose a timeout to GC. */
export async function within<T>(
  ms: number,
  parent: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  const follow = (): void => controller.abort(parent?.reason);
  const expire = (): void => controller.abort(failure("timeout", `timed out after ${formatDuration(ms)}`));
  const timer = setTimeout(expire, ms);
  if (parent?.aborted) follow();
  parent?.addEventListener("abort", follow, { once: true });
  try {
    return await work(controller.signal);
  } finally {
    clearTimeout(timer);
    parent?.removeEventListener("abort", follow);
  }
}

const hasTimedOut = (signal: AbortSignal): boolean => signal.aborted && problemOf(signal.reason).code === "timeout";

/** A timeout with its cause. `stalled` says what was being waited for, so that an outer `waitFor` can report it. */
class TimedOut extends ProblemError {
  constructor(
    message: string,
    readonly stalled: string,
  ) {
    super(problem("timeout", message));
  }
}

interface WaitOptions {
  readonly everyMs?: number;
  /** Looks for a deeper cause than the probe's own error, for example in a component's log. */
  explain?(signal: AbortSignal): Promise<string | undefined>;
}

const REPORT_EVERY_MS = 15_000;
const EXPLAIN_WITHIN_MS = 10_000;
/** A last probe that ran for less than this was not hanging, so only the error of the one before is reported. */
const HANGS_AFTER_MS = 2000;

/** A probe throws this to end `waitFor` at once, when more waiting cannot help. */
export class PermanentError extends ProblemError {}

/**
 * Calls `probe` until it stops throwing. A long wait reports its cause as it goes, and one that
 * runs out of time fails with what it waited for and the lowest-level cause that it can find.
 */
export async function waitFor<T>(
  what: string,
  { signal, progress }: Call,
  probe: () => Promise<T>,
  { everyMs = 200, explain }: WaitOptions = {},
): Promise<T> {
  let last: string | undefined;
  let reported = Date.now();
  const cause = async (parent?: AbortSignal): Promise<string> => {
    const deeper = explain && (await within(EXPLAIN_WITHIN_MS, parent, explain).catch(() => undefined));
    return [last ?? "no answer yet", deeper].filter(Boolean).join("; ");
  };
  while (!signal.aborted) {
    const began = Date.now();
    try {
      return await probe();
    } catch (error) {
      if (signal.aborted) {
        const cut = error instanceof TimedOut ? error.stalled : error === signal.reason ? undefined : messageOf(error);
        if (last === undefined) last = cut;
        else if (cut && !last.includes(cut) && Date.now() - began >= HANGS_AFTER_MS) last = `${last}; then ${cut}`;
        break;
      }
      last = messageOf(error);
      if (error instanceof PermanentError) {
        throw new ProblemError({ ...error.problem, message: `Gave up waiting for ${what}: ${await cause()}` });
      }
    }
    if (Date.now() - reported >= REPORT_EVERY_MS) {
      progress(`waiting for ${what}: ${await cause(signal)}`);
      reported = Date.now();
    }
    await sleep(everyMs, signal).catch(() => undefined);
  }
  if (!hasTimedOut(signal)) throw signal.reason;
  const why = await cause();
  throw new TimedOut(`Waiting for ${what} ${messageOf(signal.reason)}: ${why}`, `waiting for ${what}: ${why}`);
}
