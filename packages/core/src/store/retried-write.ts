import pLimit from "p-limit";

const WRITE_AGAIN_AFTER_MS = 2000;

/** A write that nothing may fail for, as on a full disk. It is tried again until it works. */
export class RetriedWrite {
  private readonly oneAtATime = pLimit(1);
  private retry: NodeJS.Timeout | undefined;

  /** `write` stores whatever is unwritten when it is called. `complain` hears the first failure of each series. */
  constructor(
    private readonly write: () => Promise<void>,
    private readonly complain?: (error: unknown) => void,
  ) {}

  /** Resolves after one try, and never rejects. */
  run(): Promise<void> {
    return this.oneAtATime(this.write).then(
      () => {
        this.retry = undefined;
      },
      (error: unknown) => {
        if (!this.retry) this.complain?.(error);
        clearTimeout(this.retry);
        this.retry = setTimeout(() => this.run(), WRITE_AGAIN_AFTER_MS).unref();
      },
    );
  }
}
