import { writeSync } from "node:fs";
import { errnoOf, redactedJson } from "@quorate/sdk/internal";
import { type DestinationStream, type Logger, pino } from "pino";

const STDOUT = 1;
const PAUSE_MS = 10;

/** Drops a line that cannot be written. pino's own destination would buffer it, and retry for ever on a fatal error. */
function standardOutput(): DestinationStream {
  let torn = false;
  return {
    write(line) {
      for (let rest = Buffer.from(torn ? `\n${line}` : line); rest.length > 0; ) {
        try {
          rest = rest.subarray(writeSync(STDOUT, rest));
          torn = rest.length > 0;
        } catch (error) {
          if (errnoOf(error) !== "EAGAIN") return;
          Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MS);
        }
      }
    },
  };
}

/** JSON lines on standard output, with no secrets. */
export const openLog = (): Logger =>
  pino(
    {
      base: { pid: process.pid },
      timestamp: pino.stdTimeFunctions.isoTime,
      hooks: { streamWrite: (line) => `${redactedJson(line)}\n` },
      formatters: { level: (level) => ({ level }) },
    },
    standardOutput(),
  );
