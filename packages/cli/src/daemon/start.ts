import { closeSync, fstatSync, openSync, renameSync, statSync } from "node:fs";
import {
  type Client,
  cannotWrite,
  DAEMON_EXISTS,
  type DaemonStatus,
  diskFull,
  failure,
  fatalLine,
  formatDuration,
  freeBytes,
  homeFiles,
  messageOf,
  ProblemError,
  readBusAddress,
  sleep,
} from "@quorate/sdk/internal";
import { tell } from "../render/terminal.ts";
import { prepareHome } from "./home.ts";
import { LARGEST_LOG_BYTES, type LogEntry, LogReader } from "./log.ts";
import { spawnDaemon } from "./process.ts";

export const START_WITHIN_MS = 60_000;
export const DOWNLOAD_WITHIN_MS = 11 * 60_000;
/** How soon to launch again when another daemon has locked QUORATE_HOME, since it may be exiting. */
const TRY_AGAIN_AFTER_MS = 1000;
const FULL_BELOW_BYTES = 64 * 1024;

function openLog(path: string): number {
  try {
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > LARGEST_LOG_BYTES) renameSync(path, `${path}.1`);
    return openSync(path, "a", 0o600);
  } catch (error) {
    return cannotWrite(path)(error);
  }
}

async function startFailure(home: string, entries: readonly LogEntry[], how: string): Promise<ProblemError> {
  const problem = entries.findLast((entry) => entry.problem)?.problem;
  if (problem) return new ProblemError(problem);
  // With a full disk, the daemon cannot have logged the cause.
  if ((await freeBytes(home)) < FULL_BELOW_BYTES) return diskFull(homeFiles(home).log, "the disk is full");
  const cause = fatalLine(entries.map(({ msg }) => msg).join("\n")) ?? "it printed nothing";
  return failure("daemon-failed", `The daemon ${how}: ${cause}`, "See `quorate daemon logs`.");
}

export interface Daemon {
  readonly client: Client;
  readonly status: DaemonStatus;
}

/** Starts a daemon, and waits until one answers: this one, or one that a concurrent command started first. */
export async function startDaemon(home: string, find: () => Promise<Daemon | undefined>): Promise<Daemon> {
  await prepareHome(home);
  const log = openLog(homeFiles(home).log);
  const reader = new LogReader(homeFiles(home).log, fstatSync(log).size);
  const entries: LogEntry[] = [];
  let ended: { status: number | string; at: number } | undefined;
  let lockedByAnother = false;
  let pid: number | undefined;
  const launch = (): void => {
    ended = undefined;
    const end = (status: number | string): void => {
      ended = { status, at: Date.now() };
    };
    pid = spawnDaemon(home, log)
      .once("error", (error) => end(messageOf(error)))
      .once("exit", (code, signal) => end(code ?? String(signal))).pid;
  };

  try {
    launch();
    for (let deadline = Date.now() + START_WITHIN_MS; Date.now() < deadline; await sleep(25)) {
      const found = await find();
      const last = ended;
      for (const entry of await reader.next()) {
        entries.push(entry);
        if (!entry.announce) continue;
        tell(entry.msg);
        deadline = Date.now() + DOWNLOAD_WITHIN_MS;
      }
      // Accept another command's daemon only once ours has exited, or ours could start after a later `daemon stop`.
      if (found && (last || found.status.pid === pid)) return found;
      await found?.client.close();
      if (!last) continue;
      if (last.status !== DAEMON_EXISTS) throw await startFailure(home, entries, `ended at its start (${last.status})`);
      lockedByAnother = true;
      if (Date.now() - last.at > TRY_AGAIN_AFTER_MS) launch();
    }
  } finally {
    closeSync(log);
  }
  if (!lockedByAnother)
    throw await startFailure(home, entries, `did not answer within ${formatDuration(START_WITHIN_MS)}`);
  if (!(await readBusAddress(home)))
    throw failure(
      "state-unreadable",
      `A daemon holds ${home}, but its address in ${homeFiles(home).address} is missing or damaged`,
      "Kill the daemon: `quorate daemon logs --json` shows its pid. The next one writes that file again.",
    );
  const hint =
    "It may be suspended, or in another network namespace. `quorate daemon logs --json` shows its pid, and `kill -9` is safe.";
  throw failure("daemon-stuck", `A daemon holds ${home}, but does not answer`, hint);
}
