import { rename } from "node:fs/promises";
import { cannotWrite, problemOf, readDocument, type z } from "@quorate/sdk/internal";
import type { Logger } from "pino";

/** Reads a file that the daemon can do without. A damaged one is moved aside, with a warning that includes `loss`. */
export function readOrSetAside<Schema extends z.ZodType>(
  path: string,
  schema: Schema,
  loss: string,
  log: Logger,
): Promise<z.output<Schema> | undefined> {
  return readDocument(path, schema).catch(async (error: unknown) => {
    const { code, message } = problemOf(error);
    if (code !== "state-unreadable") throw error;
    const aside = `${path}.damaged-${Date.now()}`;
    await rename(path, aside).catch(cannotWrite(aside));
    const fix = "To use a backup, put it in its place, and run `quorate daemon stop`.";
    log.warn({ announce: true }, `Warning: ${message}. It was moved to ${aside}. ${loss} ${fix}`);
    return undefined;
  });
}
