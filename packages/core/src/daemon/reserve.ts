// A file that reserves disk space. It is deleted when the disk is full, so that the daemon can still start.
import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { freeBytes } from "@quorate/sdk/internal";

const RESERVE_BYTES = 2 ** 20;

export async function adjustReserve(home: string): Promise<void> {
  const [path, free] = [join(home, "reserve"), await freeBytes(home)];
  if (free < RESERVE_BYTES) await rm(path, { force: true });
  // Zeros would take no room on a file system that compresses.
  else if (free > 4 * RESERVE_BYTES && !existsSync(path)) await writeFile(path, randomBytes(RESERVE_BYTES));
}
