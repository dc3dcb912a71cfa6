import { pathToFileURL } from "node:url";
import { DRIVER_API_VERSION, type Driver } from "./driver.ts";
import { failure, messageOf } from "./problem.ts";
import { driverName, isMapping, quote } from "./spec/values.ts";

/** Goes by shape, since a driver brings its own copy of zod. */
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

/** Runs the module at this absolute path, and checks what it exports. */
export async function loadDriver(path: string): Promise<Driver> {
  const module = await import(/* @vite-ignore */ pathToFileURL(path).href).catch((error: unknown) => {
    throw failure("bad-driver", `Cannot load ${path}: ${messageOf(error)}`, "Install its dependencies, and build it.");
  });
  // CommonJS that was compiled from a module has its default export one level down.
  return asDriver(path, module.default?.default ?? module.default);
}
