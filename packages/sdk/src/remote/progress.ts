import type { Readable } from "node:stream";

const LONGEST_LINE = 1000;
const UNTHROTTLED_LINES = 200;
const THROTTLE_MS = 1000;

/** Forwards a driver's progress lines, with limits: each becomes an event, and all clusters share the event store. */
export function readProgress(input: Readable, progress: (message: string) => void): void {
  let [rest, count, last] = ["", 0, 0];
  input.setEncoding("utf8").on("data", (text: string) => {
    const lines = (rest + text).split("\n").map((line) => line.slice(0, LONGEST_LINE));
    rest = lines.pop() ?? "";
    for (const line of lines) {
      if (++count > UNTHROTTLED_LINES && Date.now() - last < THROTTLE_MS) return;
      last = Date.now();
      progress(line);
    }
  });
}
