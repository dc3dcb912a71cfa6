import { spawn } from "node:child_process";
import { once } from "node:events";
import { open, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { errnoOf, failure, fatalLine, ifAbsent, problemOf, sleep, unknownOutcome, within } from "@quorate/sdk";
import { BARE } from "./arguments.ts";
import { notInstalled, QEMU } from "./programs.ts";
import { qmp } from "./qmp.ts";

const ANSWER_WITHIN_MS = 10_000;
const [SOCKET, PID, LOG] = ["qmp.sock", "qemu.pid", "qemu.log"];

/**
 * The QEMU that runs in a folder, whichever process started it. It is alive while its socket answers, so a process id
 * that a reboot has given to another program is never taken for it.
 */
export class Qemu {
  constructor(
    readonly folder: string,
    private readonly title: string,
  ) {}

  /** Sends a QMP command. Returns `undefined` if QEMU is not running. */
  async ask<Answer>(command: string, args: object, parent: AbortSignal | undefined): Promise<Answer | undefined> {
    try {
      return await within(ANSWER_WITHIN_MS, parent, (signal) =>
        qmp<Answer>(join(this.folder, SOCKET), command, args, signal),
      );
    } catch (error) {
      parent?.throwIfAborted();
      if (problemOf(error).code !== "timeout") throw error;
      throw unknownOutcome("qemu-frozen", `The QEMU of ${this.title}, process ${await this.pid()}, does not answer`);
    }
  }

  /** QEMU's run state, such as `running` or `internal-error`. */
  async status(signal?: AbortSignal): Promise<string | undefined> {
    return (await this.ask<{ status: string }>("query-status", {}, signal))?.status;
  }

  async pid(): Promise<number | undefined> {
    return Number(await readFile(join(this.folder, PID), "utf8").catch(ifAbsent)) || undefined;
  }

  async log(): Promise<string> {
    return (await readFile(join(this.folder, LOG), "utf8").catch(ifAbsent)) ?? "";
  }

  /** Not abortable, or a `release` could miss the process. QEMU locks its pid file, so it cannot start twice. */
  async start(args: readonly string[]): Promise<void> {
    const control = ["-pidfile", PID, "-qmp", `unix:${SOCKET},server=on,wait=off`];
    const log = await open(join(this.folder, LOG), "w");
    // In a session of its own and with none of the daemon's pipes, it outlives the daemon.
    const child = spawn(QEMU, [...BARE, ...control, ...args], {
      cwd: this.folder,
      detached: true,
      stdio: ["ignore", log.fd, log.fd],
    });
    await once(child, "spawn")
      .catch((error: unknown) => Promise.reject(errnoOf(error) === "ENOENT" ? notInstalled(QEMU) : error))
      .finally(() => log.close());
    child.unref();
    while ((await this.status()) === undefined) {
      if (child.exitCode !== null || child.signalCode !== null) {
        const cause = fatalLine(await this.log()) ?? "it printed nothing";
        throw (/PID file/i.test(cause) ? unknownOutcome : failure)(
          "qemu-failed",
          `The QEMU of ${this.title} did not start: ${cause}`,
        );
      }
      await sleep(25);
    }
  }

  /** Ends QEMU at once, without shutting the guest down. */
  async end(signal: AbortSignal): Promise<void> {
    const pid = await this.pid();
    await this.ask("quit", {}, signal).catch((error: unknown) => {
      // Its socket still accepts connections, so the pid is still QEMU's, and safe to kill.
      if (problemOf(error).code !== "qemu-frozen" || !pid) throw error;
      process.kill(pid, "SIGKILL");
    });
    while (await this.status(signal)) await sleep(25, signal);
    // QEMU removes its pid file as it exits, unless it was killed.
    for (let tries = 0; tries < 20 && (await this.pid()); tries++) await sleep(25, signal);
    await rm(join(this.folder, PID), { force: true });
  }
}
