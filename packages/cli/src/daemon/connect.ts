import {
  BUILD,
  Client,
  type DaemonStatus,
  failure,
  formatDuration,
  installedFile,
  messageOf,
  problemOf,
  readBusAddress,
  sleep,
} from "@quorate/sdk/internal";
import semver from "semver";
import { tell } from "../render/terminal.ts";
import { prepareHome } from "./home.ts";
import { isRunning } from "./process.ts";
import { remoteBus } from "./remote.ts";
import { serviceFor, startService } from "./service/start.ts";
import { type Daemon, startDaemon } from "./start.ts";

const STOP_WITHIN_MS = 30_000;

export async function findDaemon(home: string): Promise<Daemon | undefined> {
  const remote = remoteBus();
  const address = remote ?? (await readBusAddress(home));
  const client =
    address && (await Client.connect(address).catch((error: unknown) => (remote ? Promise.reject(error) : undefined)));
  const status = await client?.probe("daemon.status", {}, 5000).catch(async (error: unknown) => {
    if (!remote || problemOf(error).retryable) return undefined;
    await client.close();
    throw error;
  });
  if (client && status) return { client, status };
  await client?.close();
}

/** True if the daemon stopped, which also closes the client. False if it was busy and `ifIdle` is set. */
export async function stopDaemon({ client, status }: Daemon, home: string, ifIdle: boolean): Promise<boolean> {
  // No answer means that it is stopping already, at another command's request.
  const { stopping } = await client.probe("daemon.stop", { ifIdle }, 5000).catch(async (error: unknown) => {
    if (problemOf(error).retryable) return { stopping: true };
    await client.close();
    throw error;
  });
  if (!stopping) return false;
  await client.close();
  if (remoteBus()) return true;
  for (const started = Date.now(); await isRunning(status.pid); await sleep(20)) {
    if (Date.now() - started < STOP_WITHIN_MS) continue;
    throw failure(
      "daemon-stuck",
      `The daemon of ${home} has not stopped after ${formatDuration(STOP_WITHIN_MS)}`,
      `\`kill -9 ${status.pid}\` is safe.`,
    );
  }
  return true;
}

const isOlder = ({ version, build }: DaemonStatus): boolean =>
  version === BUILD.version ? build < BUILD.time : semver.lt(version, BUILD.version);

/** Through the home's service, if it has one. A command still gets a daemon when that service is broken. */
async function start(home: string): Promise<Daemon> {
  const find = (): Promise<Daemon | undefined> => findDaemon(home);
  const service = installedFile(home) && serviceFor(home);
  if (service) {
    await prepareHome(home);
    try {
      return await startService(service, home, find);
    } catch (error) {
      tell(
        `Warning: ${messageOf(error)}\nStarting the daemon without its service. \`quorate daemon install\` puts it back.`,
      );
    }
  }
  return startDaemon(home, find);
}

/** Starts the daemon if needed. One older than this CLI is restarted, unless it is busy or runs in the foreground. */
export async function connectToDaemon(home: string): Promise<Client> {
  const remote = remoteBus();
  if (remote) return Client.connect(remote);
  const found = await findDaemon(home);
  if (found) {
    if (!isOlder(found.status)) return found.client;
    if (found.status.foreground) tell("Warning: the daemon is older than this command. Restart its service.");
    if (found.status.foreground || !(await stopDaemon(found, home, true))) return found.client;
    tell("Restarting the daemon, which was older than this command.");
  }
  return (await start(home)).client;
}
