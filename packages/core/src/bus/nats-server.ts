import { type ChildProcess, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdir, rename } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import {
  type BusAddress,
  type Config,
  cannotWrite,
  connectBus,
  errnoOf,
  failure,
  homeFiles,
  ifAbsent,
  messageOf,
  PermanentError,
  problem,
  readBusAddress,
  waitFor,
  within,
  writeDocument,
  writeDurably,
} from "@quorate/sdk/internal";
import type { NatsConnection } from "nats";
import type { Logger } from "pino";
import { DAEMON_USER, LOCAL_USER } from "../engine/sender.ts";
import exitWithParentScript from "../programs/exit-with-parent.sh";
import { DAEMON_ACCOUNT } from "./accounts.ts";
import { afterCrash, type BackOff } from "./back-off.ts";
import { type Account, type Bus, DAEMON_CONNECTION } from "./bus.ts";
import { listenerFor } from "./listener.ts";
import { natsConfig, newPassword, type ServerSettings } from "./nats-config.ts";

const START_WITHIN_MS = 30_000;
const STOP_WITHIN_MS = 5000;
const BACK_OFF: BackOff = { pausesMs: [100, 1000], longestPauseMs: 5000, stableAfterMs: 10_000 };

/** Release 0.1.0 kept its events in NATS's default account. If this account has events already, those are newer. */
async function migrateEvents(store: string): Promise<void> {
  await rename(join(store, "$G"), join(store, DAEMON_ACCOUNT)).catch((error: unknown) =>
    errnoOf(error) === "ENOTEMPTY" ? undefined : ifAbsent(error),
  );
}

/** A nats-server that lives exactly as long as this process, and is restarted if it dies. */
export class NatsServer implements Bus {
  connection!: NatsConnection;
  readonly address: BusAddress;
  private child: ChildProcess | undefined;
  private stopping = false;
  private lastFault = "it printed no error";
  private readonly reloads = new EventEmitter();

  private constructor(
    private readonly binary: string,
    private readonly folder: string,
    private readonly settings: ServerSettings,
    private readonly log: Logger,
  ) {
    const { url, caFile, passwords } = settings;
    this.address = { url, caFile, user: DAEMON_USER, password: passwords.daemon };
  }

  static async start(
    binary: string,
    home: string,
    config: Config["nats"],
    accounts: readonly Account[],
    log: Logger,
  ): Promise<NatsServer> {
    const last = await readBusAddress(home).then((address) => (address?.joined ? undefined : address));
    const listener = await listenerFor(config ?? {}, Number(last?.url.split(":").at(-1)) || undefined);
    const passwords = { daemon: newPassword(), local: last?.password ?? newPassword() };
    const server = new NatsServer(binary, join(home, "nats"), { ...listener, passwords }, log);
    await server.configure(accounts);
    await migrateEvents(join(server.folder, "jetstream"));
    await writeDocument(homeFiles(home).address, { ...server.address, user: LOCAL_USER, password: passwords.local });

    const first = server.spawn(0);
    const probe = async (): Promise<NatsConnection> => {
      if (server.child !== first) throw new PermanentError(problem("nats-failed", server.lastFault));
      return connectBus(server.address, DAEMON_CONNECTION).catch((error: unknown) => {
        if (!/certificate/i.test(messageOf(error))) throw error;
        const hint = "Correct `nats.tls` in config.yaml. A private CA goes in its `caFile`.";
        throw new PermanentError(problem("bad-config", messageOf(error), hint));
      });
    };
    try {
      server.connection = await within(START_WITHIN_MS, undefined, (signal) =>
        waitFor("nats-server", { signal, progress: (message) => log.warn(message) }, probe, { everyMs: 20 }),
      );
      return server;
    } catch (error) {
      await server.stop();
      throw error;
    }
  }

  /** A reload also ends the connections of users who are gone. */
  async admit(accounts: readonly Account[]): Promise<void> {
    await this.configure(accounts);
    await within(START_WITHIN_MS, undefined, async (signal) => {
      const reloaded = once(this.reloads, "done", { signal });
      // A server that is down reads the file when it starts. On Deno, a second `child.kill` does nothing.
      if (this.child?.pid) process.kill(this.child.pid, "SIGHUP");
      await reloaded.catch((error: unknown) => {
        const message = `nats-server did not take the new users: ${messageOf(signal.reason ?? error)}`;
        throw failure("nats-failed", message, "See `quorate daemon logs`.");
      });
    });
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

  private async configure(accounts: readonly Account[]): Promise<void> {
    await mkdir(this.folder, { recursive: true }).catch(cannotWrite(this.folder));
    await writeDurably(join(this.folder, "server.conf"), natsConfig(this.settings, accounts));
  }

  private spawn(earlierCrashes: number): ChildProcess {
    const started = Date.now();
    const argv = ["-c", exitWithParentScript, "exit-with-parent", this.binary, "--config", "server.conf"];
    // Detached, so that a Ctrl-C reaches only the daemon, which then stops the server in order.
    const child = spawn("/bin/sh", argv, { cwd: this.folder, stdio: ["pipe", "ignore", "pipe"], detached: true });
    this.child = child;
    child.stdin.on("error", () => undefined);
    createInterface({ input: child.stderr }).on("line", (line) => {
      if (/\[INF\] (Reloaded server configuration|Server is ready)/.test(line)) this.reloads.emit("done");
      if (/\[ERR\] Failed to reload/.test(line) && this.reloads.listenerCount("error") > 0)
        this.reloads.emit("error", new Error(line));
      if (/^\s*$|\[(INF|DBG)\]|Plaintext passwords/.test(line)) return;
      this.lastFault = line.replace(/^\[\d+\] /, "");
      this.log.warn({ source: "nats-server" }, this.lastFault);
    });
    child.on("error", (error) => this.log.error({ err: error }, "cannot run nats-server"));
    child.once("exit", () => child.stdin.end("\n"));
    child.once("close", (code, signal) => {
      this.child = undefined;
      if (this.stopping) return;
      const { crashes, pauseMs } = afterCrash(BACK_OFF, earlierCrashes, Date.now() - started);
      this.log.error({ code, signal }, "nats-server ended; restarting it");
      setTimeout(() => this.stopping || this.spawn(crashes), pauseMs);
    });
    return child;
  }
}
