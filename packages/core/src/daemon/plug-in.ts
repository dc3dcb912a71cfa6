import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import {
  formatDuration,
  messageOf,
  type Problem,
  ProblemError,
  problem,
  redact,
  runtimeArguments,
  within,
} from "@quorate/sdk/internal";
import type { Logger } from "pino";
import { type HostOrders, reportIn } from "./host-orders.ts";

const LOAD_WITHIN_MS = 30_000;
const STOP_WITHIN_MS = 12_000;

/** One run of a third-party driver. It has its own process, so that its crash takes nothing else down. */
export class PlugIn {
  /** Rejects with the reason if the driver cannot be loaded. */
  readonly loaded: Promise<void>;
  /** Resolves with the reason why the process ended. */
  readonly ended: Promise<Problem>;
  private readonly child;

  constructor(
    host: URL,
    readonly orders: HostOrders,
    log: Logger,
  ) {
    const { name } = orders;
    // Detached, so that a Ctrl-C reaches only the daemon, which then stops the plug-in in order.
    this.child = spawn(process.execPath, [...runtimeArguments(), fileURLToPath(host), name], { detached: true });
    this.child.stdin.on("error", () => undefined).write(`${JSON.stringify(orders)}\n`);

    let cause: Problem | undefined;
    const served = new Promise<void>((resolve) => {
      for (const input of [this.child.stdout, this.child.stderr])
        createInterface({ input }).on("line", (line) => {
          const report = reportIn(line);
          if (!report) return line === "" || log.info({ driver: name }, redact(line));
          cause ??= report.error;
          if (!report.error) resolve();
        });
    });
    this.ended = new Promise((resolve) => {
      const end = (how: string): void => resolve(cause ?? problem("driver-failed", `it ended (${how})`));
      this.child.once("error", (error) => end(messageOf(error)));
      this.child.once("close", (code, signal) => end(signal ?? `exit status ${code}`));
      // A program that the plug-in has started may hold its output open.
      this.child.once("exit", (code, signal) => setTimeout(() => end(signal ?? `exit status ${code}`), 500));
    });
    const failed = this.ended.then((why) =>
      Promise.reject(new ProblemError({ ...why, message: `The ${name} driver did not load: ${why.message}` })),
    );
    this.loaded = within(LOAD_WITHIN_MS, undefined, (signal) => {
      signal.addEventListener("abort", () => {
        cause ??= problem("driver-failed", `it was still loading after ${formatDuration(LOAD_WITHIN_MS)}`);
        this.child.kill("SIGKILL");
      });
      return Promise.race([served, failed]);
    });
  }

  async stop(): Promise<void> {
    this.child.stdin.end();
    const timer = setTimeout(() => this.child.kill("SIGKILL"), STOP_WITHIN_MS);
    await this.ended.finally(() => clearTimeout(timer));
  }
}
