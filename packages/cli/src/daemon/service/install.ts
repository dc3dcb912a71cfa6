// Hands the daemon over to a service, and back.
import { stat } from "node:fs/promises";
import { installedFile, messageOf, refusal, unitRunning, within } from "@quorate/sdk/internal";
import { tell } from "../../render/terminal.ts";
import { connectToDaemon, findDaemon, stopDaemon } from "../connect.ts";
import { prepareHome } from "../home.ts";
import type { Daemon } from "../start.ts";
import { removeLauncher, writeEnvironment, writeLauncher } from "./launcher.ts";
import type { Service } from "./service.ts";
import { serviceFor, startService } from "./start.ts";

const MANAGE_WITHIN_MS = 60_000;

const inTime = <T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> => within(MANAGE_WITHIN_MS, undefined, work);

async function statusOf(home: string): Promise<Daemon["status"] | undefined> {
  const daemon = await findDaemon(home);
  await daemon?.client.close();
  return daemon?.status;
}

/** The service runs a script in the home, so another owner could run anything as this user. */
async function assertOwn(home: string): Promise<void> {
  if ((await stat(home)).uid !== process.getuid?.())
    throw refusal("bad-home", `${home} belongs to another user`, "Run this command as that user, without sudo.");
}

async function assertNoOtherUnit(status: Daemon["status"] | undefined): Promise<void> {
  const unit = status?.foreground && (await inTime((signal) => unitRunning(status.pid, signal)));
  if (unit)
    throw refusal(
      "daemon-running",
      `The unit ${unit.name} already runs this daemon`,
      `Keep it, or run \`${unit.user ? "systemctl --user" : "sudo systemctl"} disable --now ${unit.name}\` first.`,
    );
}

/** Removes the service, and leaves a daemon running if `keepsDaemon`. */
async function remove(service: Service, home: string, keepsDaemon: boolean): Promise<void> {
  if (installedFile(home)) await inTime((signal) => service.uninstall(signal));
  await removeLauncher(home);
  if (keepsDaemon) await (await connectToDaemon(home)).close();
}

/** A daemon that runs is stopped only once the service is ready to take over. If that fails, it is started again. */
export async function installService(home: string): Promise<{ service: Service; status: Daemon["status"] }> {
  const service = serviceFor(home);
  if (!service)
    throw refusal(
      "service-failed",
      "This machine runs neither systemd nor launchd",
      "Have its init system or container engine run `quorate daemon run`, with QUORATE_STARTS_AT_BOOT=1.",
    );
  await prepareHome(home);
  await assertOwn(home);
  const [before, wasInstalled] = [await statusOf(home), installedFile(home)];
  await assertNoOtherUnit(before);
  try {
    await writeEnvironment(home);
    await writeLauncher(home);
    await inTime((signal) => service.install(signal));
    const running = await findDaemon(home);
    if (running) await stopDaemon(running, home, false);
    const { client, status } = await startService(service, home, () => findDaemon(home));
    await client.close();
    if (!status.foreground) return { service, status };
    throw refusal(
      "daemon-running",
      `Something keeps starting \`quorate daemon run\` in ${home}, now with pid ${status.pid}`,
      "Turn that off first. Or keep it, and give it QUORATE_STARTS_AT_BOOT=1.",
    );
  } catch (error) {
    if (!wasInstalled)
      await remove(service, home, before !== undefined).catch((cause: unknown) => tell(`Warning: ${messageOf(cause)}`));
    throw error;
  }
}

/** Gives the file that it has removed, if there was one. A daemon that ran goes on, without the service. */
export async function uninstallService(home: string): Promise<string | undefined> {
  const [service, file] = [serviceFor(home), installedFile(home)];
  if (!service || !file) return undefined;
  await remove(service, home, (await statusOf(home)) !== undefined);
  return file;
}
