/** How soon a process that has ended is started again. */
export interface BackOff {
  /** After each of the first crashes in a row. */
  readonly pausesMs: readonly number[];
  readonly longestPauseMs: number;
  /** A run that lasts longer clears the count. */
  readonly stableAfterMs: number;
}

/** `earlier` are the crashes in a row before the run that has just ended. The count that it gives has that one too. */
export function afterCrash(
  { pausesMs, longestPauseMs, stableAfterMs }: BackOff,
  earlier: number,
  ranForMs: number,
): { crashes: number; pauseMs: number } {
  const before = ranForMs > stableAfterMs ? 0 : earlier;
  return { crashes: before + 1, pauseMs: pausesMs[before] ?? longestPauseMs };
}
