import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { link, mkdir, rm, writeFile } from "node:fs/promises";
import {
  cannotWrite,
  errnoOf,
  failure,
  fileFault,
  homeFiles,
  readConfigDocument,
  writeDurably,
} from "@quorate/sdk/internal";
import lockfile from "proper-lockfile";
import { stringify } from "yaml";
import { driverDefaults } from "../drivers.ts";

const HEADER = "# `defaults` are for bus clients that send none. The CLI sends its own, from its environment.\n";

async function writeConfig(path: string): Promise<void> {
  const defaults = await driverDefaults().catch(() => ({}));
  const draft = `${path}.${randomUUID()}`;
  try {
    await writeFile(draft, HEADER + stringify({ version: 1, defaults }), { mode: 0o600 });
    // link() is atomic, and does not overwrite a file that a concurrent command wrote first.
    await link(draft, path);
  } catch (error) {
    if (errnoOf(error) !== "EEXIST") throw error;
  } finally {
    await rm(draft, { force: true });
  }
}

/** Makes QUORATE_HOME, and a config file where there is none. */
export async function prepareHome(home: string): Promise<void> {
  try {
    await mkdir(home, { recursive: true, mode: 0o700 });
    if (!existsSync(homeFiles(home).config)) await writeConfig(homeFiles(home).config);
  } catch (error) {
    if (errnoOf(error) === "ENOSPC") cannotWrite(home)(error);
    throw failure(
      "bad-home",
      `Cannot keep state in ${home}: ${fileFault(error)}`,
      "Set QUORATE_HOME to a folder that you may write to.",
    );
  }
}

/** Sets or removes entries of `drivers` in the config file, and keeps the rest as the user wrote it. */
export async function editDrivers(
  home: string,
  changes: (drivers: Readonly<Record<string, string>>) => Record<string, string | undefined>,
): Promise<void> {
  await prepareHome(home);
  const path = homeFiles(home).config;
  const release = await lockfile.lock(path, { retries: { retries: 100, factor: 1, minTimeout: 100 } });
  try {
    const { config, document } = await readConfigDocument(home);
    if (!config.drivers) document.set("drivers", document.createNode({}));
    for (const [name, source] of Object.entries(changes(config.drivers ?? {})))
      if (source === undefined) document.deleteIn(["drivers", name]);
      else document.setIn(["drivers", name], source);
    await writeDurably(path, String(document), { keepsRights: true });
  } finally {
    await release();
  }
}
