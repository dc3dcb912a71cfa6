// Replace this file. Its "machines" are folders, and their commands run on this computer, as you and with no isolation.
import { existsSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import {
  type Call,
  type Command,
  type ExecResult,
  type Fleet,
  type FleetRequest,
  failure,
  type Machine,
  type Problem,
  ProblemError,
  problem,
  spawnCommand,
} from "@quorate/sdk";
import type { MachineSettings, Settings } from "./settings.ts";

const machineNamed = (name: string): Machine => ({ name, state: "running", address: "127.0.0.1", isolation: "none" });

export class FolderFleet implements Fleet {
  /** Named by the cluster's id, since a later cluster may have the same name. */
  private readonly folder: string;

  constructor(private readonly request: FleetRequest<Settings, MachineSettings>) {
    this.folder = join(request.folder, request.cluster.id);
  }

  /** Quorate would install Kubernetes on this very computer, so only the conformance kit's clusters are accepted. */
  async check(): Promise<Problem[]> {
    if (/^conformance-[0-9a-f]{6}$/.test(this.request.cluster.name)) return [];
    return [problem("no-machines", "This driver has no real machines yet", "Write them in its src/fleet.ts.")];
  }

  async ensure(name: string): Promise<Machine> {
    const [obstacle] = await this.check();
    if (obstacle) throw new ProblemError(obstacle);
    await mkdir(join(this.folder, name), { recursive: true });
    return machineNamed(name);
  }

  /** Reads the state afresh each time, since the daemon may have restarted. */
  async list(): Promise<Machine[]> {
    return this.request.machines.flatMap(({ name }) => (existsSync(join(this.folder, name)) ? machineNamed(name) : []));
  }

  async exec(name: string, command: Command, call: Call): Promise<ExecResult> {
    const home = join(this.folder, name);
    if (!existsSync(home)) throw failure("machine-down", `There is no machine ${name}`);
    // Through a shell, a missing program is an exit status rather than an error.
    const argv = ["sh", "-c", 'exec "$@"', "sh", ...command.argv];
    const env = { HOME: home, PATH: this.request.settings.searchPath ?? process.env.PATH };
    return spawnCommand({ ...command, argv }, call, { cwd: home, env });
  }

  async release(machines: readonly string[] | "all"): Promise<void> {
    const folders = machines === "all" ? [this.folder] : machines.map((name) => join(this.folder, name));
    await Promise.all(folders.map((folder) => rm(folder, { recursive: true, force: true })));
  }
}
