// Runs Helm on the daemon's machine.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { devNull } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { abortable, readConfig } from "@quorate/sdk/internal";
import type { Logger } from "pino";
import semver from "semver";
import exitWithParentScript from "../programs/exit-with-parent.sh";
import { type Found, findProgram } from "../programs/find.ts";
import { HELM, inherited } from "./helm-program.ts";

/** How long a Helm that is told to end gets to mark its release as failed. */
const END_WITHIN_MS = 5000;

/** Its message is Helm's own. It may quote a value. */
export class HelmError extends Error {}

/** Warnings come first, and the error may take several lines. */
const causeIn = (stderr: string): string =>
  stderr
    .slice(Math.max(0, stderr.search(/^Error: /m)))
    .replace(/^Error: |Use --debug flag.*/g, "")
    .trim();

/** Helm with a private folder, which holds what must be in no argument: values, and a kubeconfig. */
export class Workspace {
  constructor(
    private readonly helm: Found,
    readonly folder: string,
  ) {}

  get major(): number {
    return semver.coerce(this.helm.reported)?.major ?? 0;
  }

  /** Returns the file's path. */
  async write(name: string, content: string | Uint8Array): Promise<string> {
    const path = join(this.folder, name);
    await writeFile(path, content, { mode: 0o600 });
    return path;
  }

  /** Returns what Helm printed. It ends with the daemon, and has ended by the time this settles. */
  async run(args: readonly string[], signal: AbortSignal, env: NodeJS.ProcessEnv = {}): Promise<string> {
    signal.throwIfAborted();
    const cache = join(this.folder, "cache");
    const child = spawn("/bin/sh", ["-c", exitWithParentScript, "exit-with-parent", this.helm.path, ...args], {
      cwd: this.folder,
      env: { ...inherited(), KUBECONFIG: devNull, KUBECACHEDIR: cache, HELM_CACHE_HOME: cache, ...env },
      detached: true,
    });
    child.stdin.on("error", () => undefined);
    child.once("exit", () => child.stdin.end("\n"));
    const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    const [stdout, stderr, [status, killer]] = await abortable(ended, signal).catch(async (error: unknown) => {
      child.kill();
      const timer = setTimeout(() => child.kill("SIGKILL"), END_WITHIN_MS);
      await ended.finally(() => clearTimeout(timer));
      throw error;
    });
    if (status !== 0) throw new HelmError(causeIn(stderr) || `helm ended with ${killer ?? `status ${status}`}`);
    return stdout;
  }
}

/** Finds Helm when it is first needed, so that a daemon whose clusters have no charts does without. */
export class Helm {
  private readonly scratch: string;
  private finding: Promise<Found> | undefined;

  constructor(
    private readonly home: string,
    private readonly log: Logger,
  ) {
    this.scratch = join(home, "helm-workspaces");
    // A daemon that was killed has left its workspaces.
    rmSync(this.scratch, { recursive: true, force: true });
  }

  async use<T>(signal: AbortSignal, work: (workspace: Workspace) => Promise<T>): Promise<T> {
    const helm = await abortable(this.find(), signal);
    await mkdir(this.scratch, { recursive: true, mode: 0o700 });
    const folder = await mkdtemp(join(this.scratch, "run-"));
    return work(new Workspace(helm, folder)).finally(() => rm(folder, { recursive: true, force: true }));
  }

  /** Callers share a search that is under way, and so one download. */
  private find(): Promise<Found> {
    const { home, log } = this;
    this.finding ??= readConfig(home)
      .then(({ helm }) => findProgram(HELM, { setting: helm?.path, mirror: helm?.mirror, home }, log))
      .finally(() => {
        this.finding = undefined;
      });
    return this.finding;
  }
}
