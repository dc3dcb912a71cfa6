import { join } from "node:path";
import { type Driver, type DriverDefaults, failure } from "@quorate/sdk/internal";
import type { Drivers } from "../operations/drivers.ts";
import { readConfig } from "./config.ts";

const BUILT_IN = ["docker", "ssh", "vm"];

/** Loads each driver by name from `folder`, which is all that the daemon knows of it. */
export class LoadedDrivers implements Drivers {
  private loading: Promise<Driver[]> | undefined;

  constructor(
    private readonly folder: URL,
    private readonly home: string,
  ) {}

  all(): Promise<Driver[]> {
    this.loading ??= Promise.all(
      BUILT_IN.map(async (name) => (await import(new URL(`${name}.js`, this.folder).href)).default),
    );
    return this.loading;
  }

  async get(name: string): Promise<Driver> {
    const driver = (await this.all()).find((candidate) => candidate.name === name);
    if (!driver) throw failure("no-driver", `This daemon has no driver named ${name}`);
    return driver;
  }

  folderOf(name: string): string {
    return join(this.home, "drivers", name);
  }

  async defaults(): Promise<DriverDefaults> {
    return (await readConfig(this.home)).defaults ?? {};
  }
}
