import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { ifAbsent, writeDurably } from "@quorate/sdk/internal";

/** With it, a client can tell a cluster that was deleted from one that another state folder has. */
export async function homeIdOf(home: string): Promise<string> {
  const path = join(home, "id");
  const stored = (await readFile(path, "utf8").catch(ifAbsent))?.trim();
  if (stored) return stored;
  const id = randomUUID();
  await writeDurably(path, `${id}\n`);
  return id;
}
