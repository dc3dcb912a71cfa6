import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import { newKeyPair, pinnedRemote, type Remote } from "@quorate/driver-ssh/transport";
import { failure, ifAbsent, z } from "@quorate/sdk";
import { type Accelerator, FILES, guestArguments, type Hardware } from "./arguments.ts";
import { linesOf } from "./console.ts";
import type { Image } from "./image.ts";
import { addressOf } from "./network.ts";
import { Qemu } from "./process.ts";
import { runProgram } from "./programs.ts";
import { seedFiles } from "./seed.ts";

const [RECORD, LOGIN_KEY, BOOTED] = ["guest.json", "id_ed25519", "booted"];

const recordSchema = z.object({ version: z.literal(1), uuid: z.string(), address: z.string(), hostKey: z.string() });
type GuestRecord = z.output<typeof recordSchema>;

/** One guest. All of its state is in its folder. */
export class Guest {
  readonly name: string;
  readonly qemu: Qemu;
  readonly consolePath: string;

  constructor(
    readonly folder: string,
    private readonly timeoutScale: number,
  ) {
    this.name = basename(folder);
    this.qemu = new Qemu(folder, this.name);
    this.consolePath = join(folder, FILES.console);
  }

  /** Builds the folder under a temporary name, and renames it once it is complete. */
  async create(wanted: Omit<Hardware, "uuid">, base: Image): Promise<void> {
    const hardware = { ...wanted, uuid: randomUUID() };
    const [hostKey, loginKey] = [newKeyPair(), newKeyPair()];
    const address = addressOf(wanted.networks, wanted.slot);
    const record: GuestRecord = { version: 1, uuid: hardware.uuid, address, hostKey: hostKey.public };
    const seed = Object.entries(seedFiles(hardware, hostKey, loginKey.public));

    const draft = join(dirname(this.folder), `.${this.name}`);
    await rm(draft, { recursive: true, force: true });
    await mkdir(join(draft, FILES.seed), { recursive: true, mode: 0o700 });
    const write = (file: string, text: string): Promise<void> =>
      writeFile(join(draft, file), text, { mode: 0o600, flush: true });
    await Promise.all([
      write(RECORD, JSON.stringify(record)),
      write(LOGIN_KEY, loginKey.private),
      ...seed.map(([file, text]) => write(join(FILES.seed, file), text)),
    ]);
    const backing = ["-b", relative(draft, base.path), "-F", base.format];
    const args = ["create", "-f", "qcow2", ...backing, FILES.disk, `${wanted.diskMiB}M`];
    await runProgram("qemu-img", args, { cwd: draft });
    await rename(draft, this.folder);
  }

  async record(): Promise<GuestRecord> {
    const path = join(this.folder, RECORD);
    const text = await readFile(path, "utf8").catch(ifAbsent);
    if (text === undefined) throw failure("machine-down", `${this.name}'s guest does not exist`);
    const { data } = recordSchema.safeParse(JSON.parse(text));
    if (!data)
      throw failure(
        "state-too-new",
        `${path} has a format that this Quorate does not know`,
        "Use the Quorate that made it.",
      );
    return data;
  }

  async start(wanted: Omit<Hardware, "uuid">, accelerator: Accelerator): Promise<void> {
    const { uuid } = await this.record();
    await rm(join(this.folder, BOOTED), { force: true });
    await this.qemu.start(guestArguments({ ...wanted, uuid }, accelerator));
  }

  /** Whether it has taken a command since it was last started. */
  hasBooted(): boolean {
    return existsSync(join(this.folder, BOOTED));
  }

  markBooted(): Promise<void> {
    return writeFile(join(this.folder, BOOTED), "");
  }

  async console(): Promise<string[]> {
    return linesOf((await readFile(this.consolePath, "utf8").catch(ifAbsent)) ?? "");
  }

  async sshPort(signal?: AbortSignal): Promise<number> {
    const table = await this.qemu.ask<string>("human-monitor-command", { "command-line": "info usernet" }, signal);
    const port = table?.match(/HOST_FORWARD\]\s+\d+\s+\S+\s+(\d+)/)?.[1];
    if (!port) throw failure("machine-down", `${this.name}'s guest is stopped`);
    return Number(port);
  }

  async remote(): Promise<Remote> {
    return pinnedRemote({
      name: this.name,
      identityFile: join(this.folder, LOGIN_KEY),
      hostKey: (await this.record()).hostKey,
      timeoutScale: this.timeoutScale,
      port: () => this.sshPort(),
      hints: {
        unreachable: `Its console is in ${this.consolePath}.`,
        keySource: join(this.folder, RECORD),
        keyChanged:
          "Quorate generates the guest's host key, and cloud-init installs it. Use an image with cloud-init, and do not replace that key.",
      },
    });
  }
}
