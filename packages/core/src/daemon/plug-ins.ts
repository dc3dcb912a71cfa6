import { driverFolder, problemOf, sleep } from "@quorate/sdk/internal";
import type { Logger } from "pino";
import { afterCrash, type BackOff } from "../bus/back-off.ts";
import type { Bus } from "../bus/bus.ts";
import { PlugIn } from "./plug-in.ts";

const BACK_OFF: BackOff = { pausesMs: [1000, 1000, 1000, 5000], longestPauseMs: 30_000, stableAfterMs: 60_000 };

/** Keeps each plug-in running. One that fails to load is tried again when it is next asked for. */
export class PlugIns {
  private readonly running = new Map<string, PlugIn>();

  constructor(
    private readonly host: URL,
    private readonly home: string,
    private readonly bus: Bus,
    private readonly log: Logger,
  ) {}

  async ensure(name: string, source: string): Promise<void> {
    const current = this.running.get(name);
    if (current && current.orders.source !== source) await this.stop(name);
    await (this.running.get(name) ?? this.start(name, source)).loaded;
  }

  async stop(name: string): Promise<void> {
    const plugIn = this.running.get(name);
    this.running.delete(name);
    await plugIn?.stop();
  }

  async stopAll(): Promise<void> {
    await Promise.all([...this.running.keys()].map((name) => this.stop(name)));
  }

  private start(name: string, source: string, crashes = 0): PlugIn {
    const { home } = this;
    const orders = { name, source, home, folder: driverFolder(home, name), bus: this.bus.address };
    const plugIn = new PlugIn(this.host, orders, this.log);
    this.running.set(name, plugIn);
    void this.supervise(plugIn, crashes);
    return plugIn;
  }

  private async supervise(plugIn: PlugIn, earlierCrashes: number): Promise<void> {
    const started = Date.now();
    const { name, source } = plugIn.orders;
    const isCurrent = (): boolean => this.running.get(name) === plugIn;
    try {
      await plugIn.loaded;
    } catch (error) {
      this.log.error({ driver: name }, problemOf(error).message);
      if (isCurrent()) this.running.delete(name);
      return;
    }
    const { message } = await plugIn.ended;
    if (isCurrent()) this.log.error({ driver: name }, `restarting the ${name} driver, since ${message}`);
    const { crashes, pauseMs } = afterCrash(BACK_OFF, earlierCrashes, Date.now() - started);
    await sleep(pauseMs);
    if (isCurrent()) this.start(name, source, crashes);
  }
}
