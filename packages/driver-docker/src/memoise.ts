/** Memoises `work`: all callers share one attempt, and a failed attempt is retried by the next caller. */
export function shared<Args extends unknown[], T>(work: (...args: Args) => Promise<T>): (...args: Args) => Promise<T> {
  let attempt: Promise<T> | undefined;
  return (...args) => {
    attempt ??= work(...args).catch((error: unknown) => {
      attempt = undefined;
      throw error;
    });
    return attempt;
  };
}
