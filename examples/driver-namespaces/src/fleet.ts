import { existsSync } from "node:fs";
import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import {
  addressIn,
  type Call,
  type Command,
  type ExecResult,
  type Fleet,
  type FleetRequest,
  failure,
  fatalLine,
  ifAbsent,
  type Machine,
  overlaps,
  PermanentError,
  type Power,
  type Problem,
  problem,
  run,
  spawnCommand,
  waitFor,
} from "@quorate/sdk";
import { ENVIRONMENT, manage } from "./host.ts";
import type { Settings } from "./settings.ts";

const LAST_SLOT = 253;
/** systemd powers off on SIGRTMIN+4. */
const SIGNALS = { off: "RTMIN+4", cut: "KILL" };

/** A machine is a folder under its cluster's id. Nothing is kept in memory, so any process finds it again. */
export class NamespaceFleet implements Fleet {
  private readonly folder: string;

  constructor(private readonly request: FleetRequest<Settings>) {
    this.folder = join(request.folder, request.cluster.id);
  }

  async check(): Promise<Problem[]> {
    const { settings, machines, reservedRanges } = this.request;
    const clash = reservedRanges.find((range) => overlaps(range, settings.subnet));
    const found = [
      (process.platform !== "linux" || process.getuid?.() !== 0) &&
        problem("not-root", "Making namespaces takes root on Linux", "Serve this driver as root: `npm run serve`."),
      !existsSync(join(settings.rootfs, "usr/lib/systemd/systemd")) &&
        problem("no-rootfs", `${settings.rootfs} holds no systemd`, "Name a whole Linux system in `driver.rootfs`."),
      clash && problem("no-subnet", `${settings.subnet} overlaps ${clash}`, "Choose another `driver.subnet`."),
      machines.some(({ slot }) => slot > LAST_SLOT) &&
        problem("no-subnet", `${settings.subnet} has room for ${LAST_SLOT} machines`, "Use fewer nodes."),
    ];
    return found.filter((each): each is Problem => Boolean(each));
  }

  async ensure(name: string, call: Call): Promise<Machine> {
    const { rootfs, subnet } = this.request.settings;
    const machine = this.describe(name, "running");
    const folder = join(this.folder, name);
    call.signal.throwIfAborted();
    await manage("start", folder, rootfs, machine.address, addressIn(subnet, 1));
    await waitFor(`${name} to boot`, call, async () => {
      if ((await manage("state", folder)) === "stopped") {
        const cause = fatalLine(await readFile(join(folder, "log"), "utf8")) ?? "it printed nothing";
        throw new PermanentError(problem("boot-failed", cause));
      }
      await run(this, name, { argv: ["systemctl", "is-active", "basic.target"] }, call);
    });
    return machine;
  }

  async list(): Promise<Machine[]> {
    const made = this.request.machines.filter(({ name }) => existsSync(join(this.folder, name)));
    return Promise.all(
      made.map(async ({ name }) => {
        const stopped = (await manage("state", join(this.folder, name))) === "stopped";
        return this.describe(name, stopped ? "stopped" : "running");
      }),
    );
  }

  async exec(name: string, command: Command, call: Call): Promise<ExecResult> {
    const [state, init] = (await manage("state", join(this.folder, name))).split(" ");
    if (!init) throw failure("machine-down", `${name} is ${state}`);
    const argv = ["nsenter", "--target", init, "--all", "--", ...command.argv];
    return spawnCommand({ ...command, argv }, call, { env: ENVIRONMENT });
  }

  async power(name: string, state: Power, call: Call): Promise<void> {
    if (state === "on") return void (await this.ensure(name, call));
    const folder = join(this.folder, name);
    await waitFor(`${name} to stop`, call, async () => {
      await manage("signal", folder, SIGNALS[state]);
      await manage("tidy", folder);
    });
  }

  /** Returns every cluster's id, since the folders do not record the clusters' names. */
  async find(): Promise<string[]> {
    return (await readdir(this.request.folder).catch(ifAbsent)) ?? [];
  }

  async release(machines: readonly string[] | "all", call: Call): Promise<void> {
    const made = (await readdir(this.folder).catch(ifAbsent)) ?? [];
    const leaving = made.filter((name) => machines === "all" || machines.includes(name));
    await Promise.all(
      leaving.map(async (name) => {
        await this.power(name, "cut", call);
        await rm(join(this.folder, name), { recursive: true, force: true });
      }),
    );
    if (machines === "all") await rm(this.folder, { recursive: true, force: true });
  }

  private describe(name: string, state: Machine["state"]): Machine {
    const { cluster, machines, settings } = this.request;
    const slot = machines.find((machine) => machine.name === name)?.slot;
    if (slot === undefined) throw failure("unknown-node", `${cluster.name} has no machine ${name}`);
    return { name, state, address: addressIn(settings.subnet, 1 + slot), isolation: "container" };
  }
}
