// A service runs a script in the home. So its own file has no secret, and a newer Quorate need not change that file.
import { existsSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { writeDurably } from "@quorate/sdk/internal";
import { shellExports, shellWord } from "../../render/terminal.ts";
import { LARGEST_LOG_BYTES } from "../log.ts";
import { daemonArguments, daemonEnvironment } from "../process.ts";
import launchScript from "./launch.sh";

export const launcherIn = (home: string): string => join(home, "service.sh");
const environmentIn = (home: string): string => join(home, "service.env");

/** Keeps this shell's PATH and proxy for the service. A proxy's URL may hold a password. */
export const writeEnvironment = (home: string): Promise<void> =>
  writeDurably(environmentIn(home), `${shellExports(daemonEnvironment())}\n`);

/** Points the service at this copy of Quorate. It writes nothing if that is so already, since the disk may be full. */
export async function writeLauncher(home: string): Promise<void> {
  const words = [home, String(LARGEST_LOG_BYTES), process.execPath, ...daemonArguments(home)];
  const script = `set -- ${words.map(shellWord).join(" ")}\n${launchScript}`;
  if ((await readFile(launcherIn(home), "utf8").catch(() => "")) !== script)
    await writeDurably(launcherIn(home), script);
  if (!existsSync(environmentIn(home))) await writeEnvironment(home);
}

export async function removeLauncher(home: string): Promise<void> {
  for (const path of [launcherIn(home), environmentIn(home)]) await rm(path, { force: true });
}
