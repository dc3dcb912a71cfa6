import { readFile, stat } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { DRIVER_API_VERSION, type Driver } from "./driver.ts";
import { isMapping, parseJson, quote } from "./json.ts";
import { failure, fileFault, ifAbsent } from "./problem.ts";
import { driverName } from "./spec/values.ts";

/** Duck typing, since a driver has its own copy of zod and `instanceof` would fail. */
const isObjectSchema = (schema: unknown): boolean =>
  isMapping(schema) && typeof schema.safeParse === "function" && isMapping(schema.shape) && "_zod" in schema;

export function assertApiVersion(source: string, version: unknown): void {
  if (version === DRIVER_API_VERSION) return;
  throw failure(
    "driver-api-version",
    `${source} is written for driver API ${quote(version)}, and this Quorate has ${DRIVER_API_VERSION}`,
    Number(version) > DRIVER_API_VERSION
      ? "Upgrade Quorate."
      : `Set \`apiVersion: ${DRIVER_API_VERSION}\` in its definition.`,
  );
}

export function asDriver(source: string, value: unknown): Driver {
  const invalid = (cause: string): Error =>
    failure("bad-driver", `${source} is not a driver: ${cause}`, "Its default export must be a `defineDriver({...})`.");
  if (!isMapping(value)) throw invalid("it exports no definition");
  assertApiVersion(source, value.apiVersion);
  const name = driverName.safeParse(value.name);
  if (!name.success) throw invalid(`its name ${name.error.issues[0]?.message}`);
  for (const key of ["settings", "machineSettings"])
    if (!isObjectSchema(value[key])) throw invalid(`\`${key}\` is not an object schema of zod 4`);
  if (typeof value.open !== "function") throw invalid("it has no `open`");
  return value as unknown as Driver;
}

/** The module to import: the file itself, or the main module of a package's folder. */
async function entryOf(path: string): Promise<string> {
  if (!(await stat(path)).isDirectory()) return path;
  const manifest = parseJson((await readFile(join(path, "package.json"), "utf8").catch(ifAbsent)) ?? "{}");
  if (!isMapping(manifest)) throw new Error("its package.json is not a JSON object");
  const [exported] = (await import("resolve.exports")).exports(manifest, ".") ?? [];
  return exported ? join(path, exported) : createRequire(join(path, "package.json")).resolve(`${path}/`);
}

/** Imports the module or package at this absolute path, and checks that it exports a driver. */
export async function loadDriver(path: string): Promise<Driver> {
  const module = await entryOf(path)
    .then((entry) => import(/* @vite-ignore */ pathToFileURL(entry).href))
    .catch((error: unknown) => {
      const [cause] = fileFault(error).split("\n");
      throw failure(
        "bad-driver",
        `Cannot load ${path}: ${cause}`,
        "Check that it is there, with its dependencies, and built.",
      );
    });
  // CommonJS that was compiled from a module has its default export one level down.
  return asDriver(path, module.default?.default ?? module.default);
}
