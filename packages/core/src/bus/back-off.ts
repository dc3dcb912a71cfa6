/** How soon a process that has ended is started again. */
export interface BackOff {
  /** The pause after each of the first consecutive crashes. */
  readonly pausesMs: readonly number[];
  readonly longestPauseMs: number;
  /** A run that lasts longer clears the count. */
  readonly stableAfterMs: number;
}

/** `earlier` counts the consecutive crashes before this one. The returned count includes this one. */
export function afterCrash(
  { pausesMs, longestPauseMs, stableAfterMs }: BackOff,
  earlier: number,
  ranForMs: number,
): { crashes: number; pauseMs: number } {
  const before = ranForMs > stableAfterMs ? 0 : earlier;
  return { crashes: before + 1, pauseMs: pausesMs[before] ?? longestPauseMs };
}
