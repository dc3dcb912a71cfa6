import { statSync } from "node:fs";
import { failure, fatalLine, formatDuration, hasSystemd, homeFiles, sleep, within } from "@quorate/sdk/internal";
import { tell } from "../../render/terminal.ts";
import { type LogEntry, LogReader } from "../log.ts";
import { type Daemon, DOWNLOAD_WITHIN_MS, START_WITHIN_MS } from "../start.ts";
import { launchdService } from "./launchd.ts";
import { writeLauncher } from "./launcher.ts";
import type { Service } from "./service.ts";
import { systemdService } from "./systemd.ts";

const ASK_EVERY_MS = 500;
/** A start is lost if a daemon that is exiting still has the home. */
const MOST_STARTS = 3;

/** The service that this machine has, or would have, for the home. */
export function serviceFor(home: string): Service | undefined {
  if (process.platform === "darwin") return launchdService(home);
  return hasSystemd() ? systemdService(home) : undefined;
}

/** Has the service run this copy of Quorate, and waits until a daemon answers. */
export async function startService(
  service: Service,
  home: string,
  find: () => Promise<Daemon | undefined>,
): Promise<Daemon> {
  await writeLauncher(home);
  const { log } = homeFiles(home);
  const reader = new LogReader(log, statSync(log, { throwIfNoEntry: false })?.size);
  const entries: LogEntry[] = [];
  const failed = (cause: string): Error =>
    failure("service-failed", `The service ${service.file} did not start: ${cause}`, "See `quorate daemon logs`.");
  let [starts, askAt] = [0, 0];
  const keepStarted = async (signal: AbortSignal): Promise<void> => {
    if (await service.isRunning(signal)) return;
    if (++starts > MOST_STARTS) throw failed(fatalLine(entries.map(({ msg }) => msg).join("\n")) ?? "it keeps ending");
    await service.start(signal);
  };

  for (let deadline = Date.now() + START_WITHIN_MS; Date.now() < deadline; await sleep(25)) {
    if (Date.now() >= askAt) {
      await within(START_WITHIN_MS, undefined, keepStarted);
      askAt = Date.now() + ASK_EVERY_MS;
    }
    const found = await find();
    if (found) return found;
    for (const entry of await reader.next()) {
      entries.push(entry);
      if (entry.level === "fatal") throw failed(entry.msg);
      if (!entry.announce) continue;
      tell(entry.msg);
      deadline = Date.now() + DOWNLOAD_WITHIN_MS;
    }
  }
  throw failed(`no daemon has answered within ${formatDuration(START_WITHIN_MS)}`);
}
