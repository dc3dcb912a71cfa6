import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import {
  type BusAddress,
  freePort,
  Hopeless,
  homeFiles,
  isPortFree,
  LOOPBACK,
  problem,
  readBusAddress,
  sleep,
  waitFor,
  within,
} from "@quorate/sdk/internal";
import { connect, type NatsConnection } from "nats";
import type { Logger } from "pino";
import writeFileAtomic from "write-file-atomic";
import { DAEMON_INBOX, DAEMON_USER, natsConfig, newPassword } from "./nats-config.ts";
import tetherScript from "./tether.sh";

const START_WITHIN_MS = 30_000;
const STOP_WITHIN_MS = 5000;
const RESTART_AFTER_MS = [100, 1000, 5000];
const STABLE_AFTER_MS = 10_000;

/** Keeps the last daemon's port, so that scripts need not ask again. Its nats-server may take a moment to let go. */
async function choosePort(previous: BusAddress | undefined): Promise<number> {
  const port = previous && Number(new URL(previous.url).port);
  for (let tries = 0; port && tries < 60; tries++) {
    if (await isPortFree(port)) return port;
    await sleep(50);
  }
  return freePort();
}

/** A nats-server on loopback that lives exactly as long as this process, and is restarted if it dies. */
export class NatsServer {
  private child: ChildProcess | undefined;
  private stopping = false;
  private lastFault = "it printed no error";

  private constructor(
    private readonly binary: string,
    private readonly folder: string,
    readonly clientAddress: BusAddress,
    private readonly log: Logger,
  ) {}

  /** Gives the server and the daemon's own connection to it. */
  static async start(
    binary: string,
    home: string,
    log: Logger,
  ): Promise<{ server: NatsServer; connection: NatsConnection }> {
    const previous = await readBusAddress(home);
    const port = await choosePort(previous);
    const address = {
      url: `nats://${LOOPBACK}:${port}`,
      user: "client",
      password: previous?.password ?? newPassword(),
    };
    const pass = newPassword();
    const folder = join(home, "nats");
    await mkdir(folder, { recursive: true });
    await writeFileAtomic(join(folder, "server.conf"), natsConfig(port, ".", pass, address), { mode: 0o600 });
    await writeFileAtomic(homeFiles(home).address, JSON.stringify({ version: 1, ...address }), { mode: 0o600 });

    const server = new NatsServer(binary, folder, address, log);
    const first = server.spawn(0);
    const options = {
      servers: address.url,
      user: DAEMON_USER,
      pass,
      inboxPrefix: DAEMON_INBOX,
      maxReconnectAttempts: -1,
      reconnectTimeWait: 100,
      resolve: false,
    };
    const probe = async (): Promise<NatsConnection> => {
      if (server.child !== first) throw new Hopeless(problem("nats-failed", server.lastFault));
      return connect({ ...options, timeout: 2000 });
    };
    try {
      const connection = await within(START_WITHIN_MS, undefined, (signal) =>
        waitFor("nats-server", { signal, progress: (message) => log.warn(message) }, probe, { everyMs: 20 }),
      );
      return { server, connection };
    } catch (error) {
      await server.stop();
      throw error;
    }
  }

  get pid(): number | null {
    return this.child?.pid ?? null;
  }

  async stop(): Promise<void> {
    this.stopping = true;
    const { child } = this;
    if (!child?.pid) return;
    const { pid } = child;
    const closed = once(child, "close");
    child.kill("SIGTERM");
    // On Deno, a second `child.kill` does nothing.
    const timer = setTimeout(() => process.kill(pid, "SIGKILL"), STOP_WITHIN_MS);
    await closed.finally(() => clearTimeout(timer));
  }

  private spawn(failures: number): ChildProcess {
    const started = Date.now();
    const argv = ["-c", tetherScript, "tether", this.binary, "--config", "server.conf"];
    // In a process group of its own, it hears of a Ctrl-C from the daemon and not before.
    const child = spawn("/bin/sh", argv, { cwd: this.folder, stdio: ["pipe", "ignore", "pipe"], detached: true });
    this.child = child;
    child.stdin.on("error", () => undefined);
    createInterface({ input: child.stderr }).on("line", (line) => {
      if (/\[(INF|DBG)\]|Plaintext passwords/.test(line)) return;
      this.lastFault = line.replace(/^\[\d+\] /, "");
      this.log.warn({ source: "nats-server" }, this.lastFault);
    });
    child.on("error", (error) => this.log.error({ err: error }, "cannot run nats-server"));
    child.once("exit", () => child.stdin.end("\n"));
    child.once("close", (code, signal) => {
      this.child = undefined;
      if (this.stopping) return;
      const count = Date.now() - started > STABLE_AFTER_MS ? 0 : failures;
      this.log.error({ code, signal }, "nats-server ended; restarting it");
      setTimeout(() => this.stopping || this.spawn(count + 1), RESTART_AFTER_MS[count] ?? RESTART_AFTER_MS.at(-1));
    });
    return child;
  }
}
