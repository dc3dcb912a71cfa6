// Finds third-party drivers and their schemas, without starting a daemon.
import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import {
  abortable,
  BUILT_IN_DRIVERS,
  type Driver,
  type DriverChoice,
  type DriverDescription,
  type DriverSchemas,
  type DriverSource,
  homeFolder,
  ifAbsent,
  loadDriver,
  locateDriver,
  ProblemError,
  problemOf,
  readBusAddress,
  readConfig,
  readDescription,
  refusal,
  schemasOf,
  within,
} from "@quorate/sdk/internal";
import { findDaemon } from "./daemon/connect.ts";
import { remoteBus } from "./daemon/remote.ts";
import { builtIn, DRIVERS } from "./drivers.ts";
import { tell } from "./render/terminal.ts";

const LOAD_WITHIN_MS = 30_000;
const home = homeFolder(process.env);
const { exit } = process;

export async function importDriver(path: string): Promise<Driver> {
  // A driver that calls process.exit() while it loads would otherwise end the command with no message.
  process.exit = (status): never => {
    throw new Error(`it called process.exit with exit status ${status}`);
  };
  try {
    return await within(LOAD_WITHIN_MS, undefined, (signal) => abortable(loadDriver(path), signal));
  } catch (error) {
    const cause = problemOf(error);
    throw new ProblemError({
      ...cause,
      ...(cause.code === "timeout" && { message: `Loading ${path} ${cause.message}` }),
      refused: true,
    });
  } finally {
    process.exit = exit;
  }
}

/** Resolves a path, or else the name of an installed package. */
export const pathOf = (source: string): string =>
  existsSync(source) ? resolve(source) : locateDriver(source, process.cwd());

async function plugIns(): Promise<Map<string, string>> {
  return new Map(remoteBus() ? [] : Object.entries((await readConfig(home)).drivers ?? {}));
}

/** The third-party drivers' descriptions: from the daemon if it is running, and otherwise the saved ones. */
async function descriptions(): Promise<Map<string, DriverDescription | undefined>> {
  const daemon = await findDaemon(home);
  if (daemon) {
    const { drivers } = await daemon.client.request("driver.list", {}).finally(() => daemon.client.close());
    return new Map(
      drivers.flatMap(({ name, kind, description }) => (kind === "built-in" ? [] : [[name, description]])),
    );
  }
  const names = remoteBus() ? [] : [...(await plugIns()).keys(), ...(await describedDrivers(home))];
  return new Map(await Promise.all(names.map(async (name) => [name, await readDescription(home, name)] as const)));
}

/** Prefers loading a plug-in to using its description, since its code validates more. */
export async function chooseDriver(name: unknown): Promise<DriverChoice> {
  const driver = builtIn(name);
  if (driver) return { driver, names: BUILT_IN_DRIVERS };
  const source = (await plugIns()).get(name as string);
  if (source) return { driver: await importDriver(locateDriver(source, home)), names: [] };
  const known = await descriptions();
  const description = known.get(name as string);
  if (!description && known.has(name as string))
    throw refusal(
      "driver-away",
      `The ${name} driver has never connected, so its settings are not known`,
      "Start the remote driver first. `quorate driver list` shows its state.",
    );
  return { driver: description && schemasOf(description), names: [...BUILT_IN_DRIVERS, ...known.keys()] };
}

/** A driver that cannot be loaded is left out, with a warning. */
export async function allDrivers(): Promise<DriverSchemas[]> {
  const others = [...(await descriptions())].map(async ([name, description]) => {
    try {
      return description ? schemasOf(description) : ((await chooseDriver(name)).driver ?? []);
    } catch (error) {
      tell(`Warning: the ${name} driver is left out. ${problemOf(error).message}`);
      return [];
    }
  });
  return [...DRIVERS, ...(await Promise.all(others)).flat()];
}

/** Resolves a driver's name, a package's name or a path to a source that another process can load. */
export async function sourceOf(nameOrPath: string): Promise<DriverSource> {
  // The build puts the drivers' folder beside the CLI's bundle.
  if (builtIn(nameOrPath)) return { module: fileURLToPath(new URL(`drivers/${nameOrPath}.js`, import.meta.url)) };
  const source = (await plugIns()).get(nameOrPath);
  if (source) return { module: locateDriver(source, home) };
  const bus = (await descriptions()).has(nameOrPath) && (remoteBus() ?? (await readBusAddress(home)));
  return bus ? { remote: nameOrPath, bus } : { module: pathOf(nameOrPath) };
}

/** The drivers whose descriptions the daemon has kept. */
async function describedDrivers(home: string): Promise<string[]> {
  const files = (await readdir(join(home, "drivers")).catch(ifAbsent)) ?? [];
  return files.flatMap((file) => file.match(/^(.+)\.json$/)?.[1] ?? []);
}
