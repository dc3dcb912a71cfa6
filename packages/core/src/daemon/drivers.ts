import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";
import {
  askDescription,
  BUILT_IN_DRIVERS,
  DRIVER_AWAY,
  type Driver,
  type DriverDefaults,
  type DriverDescription,
  type DriverStatus,
  driverFolder,
  failure,
  keepDescription,
  loadDriver,
  problemOf,
  readConfig,
  readDescription,
  remoteDriver,
  schemasOf,
} from "@quorate/sdk/internal";
import type { NatsConnection } from "nats";
import type { Users } from "../bus/users.ts";
import type { Drivers } from "../session/sessions.ts";
import type { PlugIns } from "./plug-ins.ts";

type Entry = Pick<DriverStatus, "name" | "kind" | "source">;

/**
 * The drivers that the daemon knows: those in `folder`, the plug-ins that its config file names, and the remote ones
 * that its users may serve.
 */
export class KnownDrivers implements Drivers {
  private readonly loaded = new Map<string, Promise<Driver>>();

  constructor(
    private readonly folder: URL,
    private readonly home: string,
    private readonly connection: NatsConnection,
    private readonly users: Users,
    private readonly processes: PlugIns,
  ) {}

  async names(): Promise<string[]> {
    return (await this.entries()).map(({ name }) => name);
  }

  async plugIns(): Promise<string[]> {
    return Object.keys((await readConfig(this.home)).drivers ?? {});
  }

  async get(name: string): Promise<Driver> {
    if (BUILT_IN_DRIVERS.includes(name)) return this.builtIn(name);
    const description = await this.describe(await this.entry(name)).catch(async (error: unknown) => {
      const known = problemOf(error).code === DRIVER_AWAY && (await readDescription(this.home, name));
      return known || Promise.reject(error);
    });
    return remoteDriver(this.connection, description);
  }

  async assertPresent(name: string): Promise<void> {
    if (!BUILT_IN_DRIVERS.includes(name)) await this.describe(await this.entry(name));
  }

  async statuses(): Promise<DriverStatus[]> {
    const statusOf = async (entry: Entry): Promise<DriverStatus> => {
      try {
        const description = entry.kind === "built-in" ? void (await this.get(entry.name)) : await this.describe(entry);
        return { ...entry, state: "ready", description };
      } catch (error) {
        const problem = problemOf(error);
        const state = problem.code === DRIVER_AWAY ? "away" : "failed";
        return { ...entry, state, problem, description: await readDescription(this.home, entry.name) };
      }
    };
    return Promise.all((await this.entries()).map(statusOf));
  }

  async reload(name: string): Promise<void> {
    await this.processes.stop(name);
    if ((await this.plugIns()).includes(name)) await this.assertPresent(name);
  }

  folderOf(name: string): string {
    return driverFolder(this.home, name);
  }

  async defaults(): Promise<DriverDefaults> {
    return (await readConfig(this.home)).defaults ?? {};
  }

  private builtIn(name: string): Promise<Driver> {
    const driver = this.loaded.get(name) ?? loadDriver(fileURLToPath(new URL(`${name}.js`, this.folder)));
    this.loaded.set(name, driver);
    return driver;
  }

  private async entries(): Promise<Entry[]> {
    const { drivers } = await readConfig(this.home);
    const all = [
      ...BUILT_IN_DRIVERS.map((name): Entry => ({ name, kind: "built-in", source: null })),
      ...Object.entries(drivers ?? {}).map(([name, source]): Entry => ({ name, kind: "plug-in", source })),
      ...this.users
        .list()
        .flatMap(({ name, driver }): Entry[] => (driver ? [{ name: driver, kind: "remote", source: name }] : [])),
    ];
    return all.filter((entry) => all.find(({ name }) => name === entry.name) === entry);
  }

  private async entry(name: string): Promise<Entry> {
    const entry = (await this.entries()).find((candidate) => candidate.name === name);
    if (entry) return entry;
    const hint = `Add it with \`quorate driver add\`, or with \`quorate daemon user add ${name} --role driver\` if it is remote.`;
    throw failure("no-driver", `This daemon has no driver named ${name}`, hint);
  }

  private async describe({ name, kind, source }: Entry): Promise<DriverDescription> {
    if (kind === "plug-in" && source) {
      // That user would receive every request meant for the plug-in.
      const user = this.users.list().find(({ driver }) => driver === name);
      if (user)
        throw failure(
          "name-in-use",
          `${name} is both a plug-in and the remote driver of the user ${user.name}`,
          `Run \`quorate driver remove ${name}\` or \`quorate daemon user remove ${user.name}\`.`,
        );
      await this.processes.ensure(name, source);
    }
    const description = await askDescription(this.connection, name);
    if (!isDeepStrictEqual(description, await readDescription(this.home, name))) {
      // Throws for an unusable schema, so that it does not replace a stored one that works.
      schemasOf(description);
      await keepDescription(this.home, description);
    }
    return description;
  }
}
