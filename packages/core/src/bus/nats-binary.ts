import { execFile } from "node:child_process";
import { constants } from "node:fs";
import { access, readdir } from "node:fs/promises";
import { delimiter, isAbsolute, join } from "node:path";
import { promisify } from "node:util";
import { failure, fileFault, messageOf } from "@quorate/sdk/internal";
import type { Logger } from "pino";
import { downloadNatsServer, NATS_VERSION } from "./nats-download.ts";
import { whyNotNats } from "./nats-version.ts";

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
  const fault = whyNotNats(stdout);
  if (fault) throw new Error(fault);
  return binary;
}

async function firstUsable(candidates: readonly string[], log: Logger): Promise<string | undefined> {
  for (const candidate of candidates) {
    if (!(await isExecutable(candidate))) continue;
    try {
      return await assertUsable(candidate);
    } catch (error) {
      log.warn({ candidate }, `passing over ${candidate}: ${fileFault(error)}`);
    }
  }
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
  const found = await firstUsable([...folders.map((folder) => join(folder, "nats-server")), downloaded], log);
  if (found) return found;
  log.info({ announce: true }, `downloading nats-server ${NATS_VERSION}`);
  try {
    await downloadNatsServer(downloaded, mirror);
  } catch (error) {
    // A daemon that has run here must still start where the new release is out of reach.
    const names = (await readdir(downloads).catch(() => [])).filter((name) => /^nats-server-v[\d.]+$/.test(name));
    const earlier = await firstUsable(
      names
        .sort()
        .reverse()
        .map((name) => join(downloads, name)),
      log,
    );
    if (!earlier) throw error;
    log.warn({ announce: true }, `using the earlier ${earlier}. ${messageOf(error)}`);
    return earlier;
  }
  return assertUsable(downloaded);
}
