import { randomUUID } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Call, Driver, Fleet, FleetRequest, Machine } from "../driver.ts";
import { run } from "../machine/run.ts";
import { failure, messageOf } from "../problem.ts";
import { abortable, within } from "../time.ts";
import { type DriverSource, openDriver } from "./source.ts";
import { requestFor, type Subject } from "./subject.ts";

type Attempt = PromiseSettledResult<Machine>;
type Work = (call: Call) => Promise<unknown>;

/** The daemon's default deadline for one step, and so the time that a machine has to boot. */
export const STEP_MS = 4 * 60_000;
const SETTLE_MS = 30_000;

/** One cluster of two machines, which all the checks share. */
export class Trial {
  readonly fleet: Fleet;
  readonly machines: readonly [string, string];
  /** The results of `ensure` in `boot`: one call for the first machine, and two concurrent calls for the second. */
  attempts: readonly Attempt[] = [];
  /** The loopback port that `expose` was given. */
  localPort: number | undefined;
  private readonly fleets: Fleet[] = [];
  private readonly underWay = new Set<Promise<unknown>>();

  private constructor(
    readonly source: DriverSource,
    readonly driver: Driver,
    readonly request: FleetRequest,
    private readonly leave: (released: boolean) => Promise<void>,
  ) {
    this.machines = request.machines.map(({ name }) => name) as [string, string];
    this.fleet = this.reopen();
    this.fleets.push(this.fleet);
  }

  /** Loads the driver, and creates no machine yet. The caller must `close` the trial. */
  static async open(subject: Subject): Promise<Trial> {
    const { driver, close } = await openDriver(subject.source);
    let temporary: string | undefined;
    const leave = async (released: boolean): Promise<void> => {
      await close();
      if (temporary && released) await rm(temporary, { recursive: true, force: true });
    };
    try {
      const request = await within(STEP_MS, undefined, (signal) => abortable(requestFor(driver, subject), signal));
      if (!subject.folder) temporary = await mkdtemp(join(tmpdir(), "quorate-"));
      const folder = subject.folder ?? join(temporary ?? "", driver.name);
      return new Trial(subject.source, driver, { ...request, folder }, leave);
    } catch (error) {
      await leave(true);
      throw error;
    }
  }

  get borrows(): boolean {
    return this.driver.supplies === "borrowed";
  }

  /** Opens a new fleet for the same cluster, with none of the first one's in-memory state. */
  reopen(request: FleetRequest = this.request): Fleet {
    return this.driver.open(request as Parameters<Driver["open"]>[0]);
  }

  /** Opens a second cluster with the same name and another id. `close` releases it too. */
  namesake(): Fleet {
    const fleet = this.reopen({ ...this.request, cluster: { ...this.request.cluster, id: randomUUID() } });
    this.fleets.push(fleet);
    return fleet;
  }

  /** Runs `work` with a deadline of `ms` times `patience`, which holds even if the driver ignores the abort. */
  within<T>(ms: number, call: Call, work: (call: Call) => Promise<T>): Promise<T> {
    return within(ms * this.request.patience, call.signal, (signal) => {
      const working = work({ ...call, signal });
      const settled: Promise<unknown> = working.catch(() => undefined).then(() => this.underWay.delete(settled));
      this.underWay.add(settled);
      return abortable(working, signal);
    });
  }

  async boot(call: Call): Promise<void> {
    const [first, second] = this.machines;
    this.attempts = await Promise.allSettled(
      [first, second, second].map(async (name) => this.fleet.ensure(name, call)),
    );
    const [only, one, other] = this.attempts;
    if (only?.status === "rejected") throw only.reason;
    if (one?.status === "rejected" && other?.status === "rejected") throw one.reason;
  }

  /** Runs a bash script that must succeed, and returns its output without the last newline. */
  async bash(machine: string, [script, ...args]: readonly [string, ...string[]], call: Call): Promise<string> {
    const output = await run(this.fleet, machine, { argv: ["bash", "-c", script, "conformance", ...args] }, call);
    return output.toString().replace(/\n$/, "");
  }

  /** Runs `work`, and then `tidy` even after an abort, since a borrowed host keeps whatever is left on it. */
  async tidying<T>(call: Call, tidy: Work, work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } finally {
      await this.within(SETTLE_MS, { ...call, signal: new AbortController().signal }, tidy).catch(() => undefined);
    }
  }

  /** Releases every machine that was created, whether or not the checks passed. */
  async close(progress: Call["progress"] = () => undefined): Promise<void> {
    const call = { signal: new AbortController().signal, progress };
    // An `ensure` that is still under way could finish its machine after the release.
    await this.within(SETTLE_MS, call, () => Promise.all([...this.underWay])).catch(() => undefined);
    const errors: unknown[] = [];
    for (const fleet of this.fleets) {
      const release: Work = async (releasing) => fleet.release("all", releasing);
      await this.within(STEP_MS, call, release).catch((error: unknown) => errors.push(error));
    }
    await this.leave(errors.length === 0);
    if (errors.length === 0) return;
    const { cluster, folder } = this.request;
    throw failure(
      "release-failed",
      `Cannot release the machines of ${cluster.name}: ${messageOf(errors[0])}`,
      `Remove what is left of them by hand. The cluster's id is ${cluster.id}, and the driver's folder is ${folder}.`,
    );
  }
}
