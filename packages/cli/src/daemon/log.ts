import { open } from "node:fs/promises";
import { ifAbsent, type Problem, parseJson } from "@quorate/sdk/internal";

export interface LogEntry {
  readonly time?: string;
  readonly level?: string;
  readonly pid?: number;
  readonly cluster?: string;
  readonly step?: string;
  readonly msg: string;
  /** The CLI prints this entry while it waits for the daemon to start. */
  readonly announce?: boolean;
  readonly problem?: Problem;
}

/** A daemon that starts moves a larger log aside. */
export const LARGEST_LOG_BYTES = 16 * 2 ** 20;
const MOST_BYTES = 4 * 2 ** 20;

/** A line may not be JSON, such as the stack trace of a crash. */
function entryOf(line: string): LogEntry {
  const entry = parseJson(line) as LogEntry | null | undefined;
  return typeof entry?.msg === "string" ? entry : { msg: line };
}

/** Reads the whole lines that the daemon's log has gained since the last call. */
export class LogReader {
  constructor(
    private readonly path: string,
    private offset = 0,
  ) {}

  async next(): Promise<LogEntry[]> {
    const file = await open(this.path).catch(ifAbsent);
    if (!file) return [];
    try {
      const { size } = await file.stat();
      // A log that has shrunk was rotated, so read it from the start.
      const wanted = size < this.offset ? 0 : this.offset;
      const from = Math.max(wanted, size - MOST_BYTES);
      if (from === size) return [];
      const { buffer, bytesRead } = await file.read(Buffer.alloc(size - from), 0, size - from, from);
      const whole = buffer.subarray(0, buffer.subarray(0, bytesRead).lastIndexOf("\n") + 1);
      this.offset = from + whole.length;
      return whole
        .toString()
        .split("\n")
        .slice(from > wanted ? 1 : 0, -1)
        .map(entryOf);
    } finally {
      await file.close();
    }
  }
}
