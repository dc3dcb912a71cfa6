import { existsSync } from "node:fs";
import { mkdir, readdir, rm } from "node:fs/promises";
import { totalmem } from "node:os";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { connectOn, execOn } from "@quorate/driver-ssh/transport";
import {
  type Call,
  type Command,
  type Endpoint,
  type ExecResult,
  type Fleet,
  failure,
  ifAbsent,
  type Machine,
  messageOf,
  type Power,
  type Problem,
  ProblemError,
  problemOf,
  waitFor,
  within,
} from "@quorate/sdk";
import { acceleratorFor } from "./accelerator.ts";
import { boardArguments, type Hardware } from "./arguments.ts";
import { awaitBoot, BOOT_FAILED } from "./boot.ts";
import { Guest } from "./guest.ts";
import { Hub } from "./hub.ts";
import { baseImage, findImage } from "./image.ts";
import { pathLocks } from "./locks.ts";
import { addressOf, networksFor } from "./network.ts";
import { diskProblems, memoryProblems, type VmRequest } from "./preflight.ts";
import type { Qemu } from "./process.ts";
import { assertQemuIsRecent, runProgram } from "./programs.ts";
import { sizesOf } from "./settings.ts";

const SHUT_DOWN_WITHIN_MS = 120_000;

const caught = (work: () => Promise<unknown>): Promise<Problem[]> =>
  work().then(
    () => [],
    (error: unknown) => [problemOf(error)],
  );

export class VmFleet implements Fleet {
  /** Holds all of the cluster's files, and is named by its id. */
  private readonly folder: string;
  private readonly base: string;
  private readonly cache: string;
  private readonly hub: Hub;

  constructor(private readonly fleet: VmRequest) {
    this.folder = join(fleet.folder, fleet.cluster.id);
    this.base = join(this.folder, "base.img");
    this.cache = join(fleet.folder, "images");
    this.hub = new Hub(this.folder, (signal) => this.alive(signal));
  }

  async check(call: Call): Promise<Problem[]> {
    const { settings, machines } = this.fleet;
    const found = await Promise.all([
      caught(() => assertQemuIsRecent().then(async () => boardArguments(await acceleratorFor(settings.accel)))),
      caught(() => runProgram("qemu-img", ["--version"])),
      caught(async () => machines.map(({ name, slot }) => addressOf(this.hardware(name).networks, slot))),
    ]);
    const problems = [...found.flat(), ...memoryProblems(this.fleet, totalmem())];
    // Report these before downloading the image, which is slow.
    if (problems.length > 0 && settings.imageUrl) return problems;
    try {
      return [
        ...problems,
        ...diskProblems(this.fleet, (await findImage(settings, this.base, this.cache, call)).sizeMiB),
      ];
    } catch (error) {
      call.signal.throwIfAborted();
      return problems.some(({ message }) => message === messageOf(error)) ? problems : [...problems, problemOf(error)];
    }
  }

  async ensure(name: string, call: Call): Promise<Machine> {
    const [guest, hardware] = [this.guest(name), this.hardware(name)];
    const { signal } = call;
    await pathLocks.take(guest.folder, signal, async () => {
      if (!existsSync(guest.folder)) await this.create(guest, hardware, call);
      if (!(await guest.qemu.status(signal))) {
        const accelerator = await acceleratorFor(this.fleet.settings.accel);
        if (accelerator === "tcg") call.progress("booting under emulation, which is slow");
        await guest.start(hardware, accelerator);
      }
      await this.hub.connect(signal);
    });
    await awaitBoot(guest, this, hardware.networks, this.fleet.patience, call).catch(async (error: unknown) => {
      // Turn off a guest that is stuck, since it may use a processor for ever.
      if (problemOf(error).code === BOOT_FAILED) await this.power(name, "cut", call);
      throw error;
    });
    return { name, state: "running", address: (await guest.record()).address, isolation: "none" };
  }

  async list({ signal }: Call): Promise<Machine[]> {
    const connected = this.hub.isUp(signal).catch(() => false);
    const observe = async (guest: Guest): Promise<Machine> => {
      const machine = { name: guest.name, address: (await guest.record()).address, isolation: "none" } as const;
      try {
        const status = await guest.qemu.status(signal);
        // Report an unfinished boot or a dead hub as stopped, so that the daemon calls `ensure`, which fixes both.
        if (!status || !guest.hasBooted() || !(await connected)) return { ...machine, state: "stopped" };
        if (status === "running") return { ...machine, state: "running" };
        const why = `its QEMU, process ${await guest.qemu.pid()}, halted it with the status ${status}`;
        return { ...machine, state: "unreachable", why };
      } catch (error) {
        signal.throwIfAborted();
        return { ...machine, state: "unreachable", why: messageOf(error) };
      }
    };
    return Promise.all((await this.guests()).map(observe));
  }

  async exec(name: string, command: Command, { signal }: Call): Promise<ExecResult> {
    return execOn(await this.guest(name).remote(), command, signal);
  }

  async connect(name: string, target: Endpoint, { signal }: Call): Promise<Duplex | undefined> {
    return connectOn(await this.guest(name).remote(), target, signal);
  }

  async power(name: string, state: Power, call: Call): Promise<void> {
    const guest = this.guest(name);
    const { pool } = await guest.remote();
    if (state === "on") return void (await this.ensure(name, call));
    if (state === "off") await this.shutDown(guest, call);
    await pathLocks.take(guest.folder, call.signal, () => guest.qemu.end(call.signal));
    pool.drop();
    await this.hub.stopIfIdle(call.signal);
  }

  /** Returns every cluster's id, since the folders do not record the clusters' names. */
  async find(): Promise<string[]> {
    const folders = (await readdir(this.fleet.folder).catch(ifAbsent)) ?? [];
    return folders.filter((id) => existsSync(join(this.fleet.folder, id, "guests")));
  }

  async release(machines: readonly string[] | "all", { signal }: Call): Promise<void> {
    const known = [...this.fleet.machines, ...(await this.guests())].map(({ name }) => name);
    const leaving = [...new Set(known)].filter((name) => machines === "all" || machines.includes(name));
    const remove = async ({ qemu, folder }: Guest): Promise<void> => {
      await qemu.end(signal);
      await rm(folder, { recursive: true, force: true });
    };
    await Promise.all(
      leaving.map((name) => this.guest(name)).map((guest) => pathLocks.take(guest.folder, signal, () => remove(guest))),
    );
    await this.hub.stopIfIdle(signal);
    if (machines === "all") await rm(this.folder, { recursive: true, force: true });
  }

  private async create(guest: Guest, hardware: Omit<Hardware, "uuid">, call: Call): Promise<void> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    const base = await baseImage(this.fleet.settings, this.base, this.cache, call);
    const [small] = diskProblems(this.fleet, base.sizeMiB);
    if (small) throw new ProblemError(small);
    await guest.create(hardware, base);
  }

  /** Repeats the ACPI power button, since a guest that is still booting ignores it. */
  private shutDown({ name, qemu }: Guest, call: Call): Promise<void> {
    return within(SHUT_DOWN_WITHIN_MS * this.fleet.patience, call.signal, (signal) =>
      waitFor(
        `${name} to shut down`,
        { ...call, signal },
        async () => {
          if ((await qemu.status(signal)) !== "running") return;
          await qemu.ask("system_powerdown", {}, signal);
          throw new Error("it still runs");
        },
        { everyMs: 1000 },
      ),
    );
  }

  /** The guests' QEMU processes that exist, including those that do not answer. */
  private async alive(signal: AbortSignal): Promise<Qemu[]> {
    const each = (await this.guests()).map(async ({ qemu }) =>
      (await qemu.status(signal).catch(() => "frozen")) ? [qemu] : [],
    );
    return (await Promise.all(each)).flat();
  }

  private async guests(): Promise<Guest[]> {
    const names = (await readdir(join(this.folder, "guests")).catch(ifAbsent)) ?? [];
    return names.filter((name) => !name.startsWith(".")).map((name) => this.guest(name));
  }

  private guest(name: string): Guest {
    return new Guest(join(this.folder, "guests", name), this.fleet.patience);
  }

  private hardware(name: string): Omit<Hardware, "uuid"> {
    const { cluster, machines, settings, reservedRanges } = this.fleet;
    const machine = machines.find((candidate) => candidate.name === name);
    if (!machine) throw failure("unknown-node", `${cluster.name} has no machine ${name}`);
    return {
      name,
      slot: machine.slot,
      networks: networksFor(settings.subnet, reservedRanges),
      ...sizesOf(settings, machine.settings),
    };
  }
}
