import { execFile } from "node:child_process";
import { constants } from "node:fs";
import { access, readdir } from "node:fs/promises";
import { delimiter, isAbsolute, join } from "node:path";
import { promisify } from "node:util";
import { fileFault, messageOf } from "@quorate/sdk/internal";
import type { Logger } from "pino";
import { downloadProgram } from "./download.ts";
import type { Program } from "./program.ts";

interface Search {
  /** The path that config.yaml gives. */
  readonly setting?: string;
  readonly mirror?: string;
  readonly home: string;
}

export interface Found {
  readonly path: string;
  /** What it prints for its version. */
  readonly reported: string;
}

/** Debian puts nats-server in /usr/sbin, which is not on a user's PATH. */
const searchFolders = (path = ""): string[] => [...path.split(delimiter).filter(isAbsolute), "/usr/sbin"];

const isExecutable = (path: string): Promise<boolean> =>
  access(path, constants.X_OK).then(
    () => true,
    () => false,
  );

async function assertUsable({ versionArguments, environment, whyNot }: Program, path: string): Promise<Found> {
  const { stdout: reported } = await promisify(execFile)(path, versionArguments, {
    timeout: 10_000,
    env: environment?.(),
  });
  const fault = whyNot(reported);
  if (fault) throw new Error(fault);
  return { path, reported };
}

async function firstUsable(program: Program, candidates: readonly string[], log: Logger): Promise<Found | undefined> {
  for (const candidate of candidates) {
    if (!(await isExecutable(candidate))) continue;
    try {
      return await assertUsable(program, candidate);
    } catch (error) {
      log.warn({ candidate }, `passing over ${candidate}: ${fileFault(error)}`);
    }
  }
}

/** The program that config.yaml names, or else the first usable one on PATH, or else a download in the home. */
export async function findProgram(program: Program, { setting, mirror, home }: Search, log: Logger): Promise<Found> {
  const { name, version, settings, missing } = program;
  if (setting) {
    return assertUsable(program, setting).catch((error: unknown) => {
      throw missing(
        `Cannot use ${setting} as ${name}: ${fileFault(error)}`,
        `Correct or remove \`${settings.path}\` in config.yaml.`,
      );
    });
  }
  const downloads = join(home, "bin");
  const downloaded = join(downloads, `${name}-${version}`);
  const installed = searchFolders(process.env.PATH).map((folder) => join(folder, name));
  const found = await firstUsable(program, [...installed, downloaded], log);
  if (found) return found;
  log.info({ announce: true }, `downloading ${name} ${version}`);
  try {
    await downloadProgram(program, downloaded, mirror);
  } catch (error) {
    // What has worked here must still work where the new release is out of reach.
    const files = (await readdir(downloads).catch(() => [])).filter((file) => file.replace(/-v[\d.]+$/, "") === name);
    const paths = files.sort().map((file) => join(downloads, file));
    const earlier = await firstUsable(program, paths.reverse(), log);
    if (!earlier) throw error;
    log.warn({ announce: true }, `using the earlier ${earlier.path}. ${messageOf(error)}`);
    return earlier;
  }
  return assertUsable(program, downloaded);
}
