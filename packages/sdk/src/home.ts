import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { z } from "zod";
import { ifAbsent } from "./problem.ts";

export function homeFolder(env: NodeJS.ProcessEnv): string {
  return resolve(env.QUORATE_HOME || join(env.XDG_STATE_HOME || join(homedir(), ".local", "state"), "quorate"));
}

/** The files in `QUORATE_HOME` that the daemon and its clients share. */
export const homeFiles = (home: string): { config: string; address: string; log: string } => ({
  config: join(home, "config.yaml"),
  address: join(home, "bus.json"),
  log: join(home, "daemon.log"),
});

const addressSchema = z.object({ version: z.literal(1), url: z.string(), user: z.string(), password: z.string() });

/** Where the daemon's bus is, or was when it last ran. The daemon replaces a file that cannot be read. */
export async function readBusAddress(home: string): Promise<z.infer<typeof addressSchema> | undefined> {
  const json = await readFile(homeFiles(home).address, "utf8").catch(ifAbsent);
  try {
    return addressSchema.parse(JSON.parse(json ?? ""));
  } catch {
    return undefined;
  }
}

/** The exit status of a daemon that finds another in its home. */
export const DAEMON_EXISTS = 3;
