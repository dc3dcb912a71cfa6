import { execFile } from "node:child_process";
import { constants } from "node:fs";
import { access } from "node:fs/promises";
import { delimiter, isAbsolute, join } from "node:path";
import { promisify } from "node:util";
import { failure, fileFault } from "@quorate/sdk/internal";
import type { Logger } from "pino";
import semver from "semver";
import { downloadNatsServer, NATS_VERSION } from "./nats-download.ts";

const OLDEST = "2.10.0";

interface NatsSearch {
  readonly setting?: string;
  readonly folders: readonly string[];
  readonly downloads: string;
  readonly mirror?: string;
}

/** Debian puts it in /usr/sbin, which is not on a user's PATH. */
export const searchFolders = (path = ""): string[] => [...path.split(delimiter).filter(isAbsolute), "/usr/sbin"];

const isExecutable = (path: string): Promise<boolean> =>
  access(path, constants.X_OK).then(
    () => true,
    () => false,
  );

async function assertUsable(binary: string): Promise<string> {
  const { stdout } = await promisify(execFile)(binary, ["--version"], { timeout: 10_000 });
  const version = semver.coerce(stdout);
  if (!version || semver.lt(version, OLDEST))
    throw new Error(`it is "${stdout.trim()}", and ${OLDEST} or later is needed`);
  return binary;
}

export async function findNatsServer(
  { setting, folders, downloads, mirror }: NatsSearch,
  log: Logger,
): Promise<string> {
  if (setting) {
    return assertUsable(setting).catch((error: unknown) => {
      throw failure(
        "no-nats-server",
        `Cannot use ${setting} as nats-server: ${fileFault(error)}`,
        "Correct or remove `nats.server` in config.yaml.",
      );
    });
  }
  const downloaded = join(downloads, `nats-server-${NATS_VERSION}`);
  for (const candidate of [...folders.map((folder) => join(folder, "nats-server")), downloaded]) {
    if (!(await isExecutable(candidate))) continue;
    try {
      return await assertUsable(candidate);
    } catch (error) {
      log.warn({ candidate }, `passing over ${candidate}: ${fileFault(error)}`);
    }
  }
  log.info({ announce: true }, `downloading nats-server ${NATS_VERSION}`);
  await downloadNatsServer(downloaded, mirror);
  return assertUsable(downloaded);
}
