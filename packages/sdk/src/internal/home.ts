import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { z } from "zod";
import { readDocument } from "./document.ts";

export function homeFolder(env: NodeJS.ProcessEnv): string {
  return resolve(env.QUORATE_HOME || join(env.XDG_STATE_HOME || join(homedir(), ".local", "state"), "quorate"));
}

/** The files in `QUORATE_HOME` that the daemon and its clients share. */
export const homeFiles = (home: string): { config: string; address: string; log: string } => ({
  config: join(home, "config.yaml"),
  address: join(home, "bus.json"),
  log: join(home, "daemon.log"),
});

export const driverFolder = (home: string, driver: string): string => join(home, "drivers", driver);

const addressSchema = z
  .object({
    user: z.string(),
    password: z.string(),
    credsFile: z.string(),
    caFile: z.string(),
    certFile: z.string(),
    keyFile: z.string(),
    /** The server is not the daemon's own. */
    joined: z.boolean(),
  })
  .partial()
  .extend({ url: z.string() });

/** Where the daemon's bus is, or was when it last ran. The daemon replaces a file that cannot be read. */
export const readBusAddress = (home: string): Promise<z.infer<typeof addressSchema> | undefined> =>
  readDocument(homeFiles(home).address, addressSchema).catch(() => undefined);

/** The exit status of a daemon that finds another in its home. */
export const DAEMON_EXISTS = 3;
