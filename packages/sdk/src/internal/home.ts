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
    subjectRoot: z.string(),
    /** The daemon has joined an existing NATS cluster, and runs no server of its own. */
    joined: z.boolean(),
  })
  .partial()
  .extend({ url: z.string() });

/** The bus's address from the daemon's last start. An unreadable file counts as absent: the daemon rewrites it. */
export const readBusAddress = (home: string): Promise<z.infer<typeof addressSchema> | undefined> =>
  readDocument(homeFiles(home).address, addressSchema).catch(() => undefined);

/** The exit status of a daemon that finds another one running in the same QUORATE_HOME. */
export const DAEMON_EXISTS = 3;
