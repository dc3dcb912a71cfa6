// What a spec gets for the keys that it omits, and the way back from a stored spec to the keys that had to be named.
import { isDeepStrictEqual } from "node:util";
import type { DriverDefaults, DriverSettings, FullSpec, Spec } from "@quorate/sdk/internal";
import { withDefaultAddons } from "../../addons/checks.ts";
import { mergeSpec, withDefaults } from "../../cluster/merge-spec.ts";
import { withSafeDefaults } from "../../cluster/security.ts";
import { CLUSTER_PATHS, valueAt } from "../../cluster/spec-keys.ts";
import type { Drivers } from "../../session/sessions.ts";

export async function withPatience(spec: FullSpec, drivers: Drivers): Promise<FullSpec> {
  const { name, ...settings } = spec.driver;
  const patience = spec.patience ?? (await (await drivers.get(name)).patience?.(settings)) ?? 1;
  return patience > 1 ? { ...spec, patience } : spec;
}

/** Adds the safe defaults, the default add-ons and the driver's `patience`, as a new cluster stores them. */
export async function withNewDefaults(spec: FullSpec, drivers: Drivers): Promise<FullSpec> {
  const { supplies } = await drivers.get(spec.driver.name);
  return withDefaultAddons(withSafeDefaults(await withPatience(spec, drivers)), supplies !== "equipped");
}

/** The driver's settings, with those that the environment and the driver would add for a new cluster. */
async function filledIn(
  { name, ...settings }: FullSpec["driver"],
  defaults: DriverDefaults | undefined,
  drivers: Drivers,
  version?: string,
): Promise<DriverSettings> {
  const given = { ...(defaults?.[name] ?? (await drivers.defaults())[name]), ...settings };
  return (await (await drivers.get(name)).complete?.(given, version)) ?? given;
}

/**
 * Each key that `spec` omits has its default. The version and the settings that a driver fills in are kept instead: they
 * cannot go back, and their defaults differ between releases and shells.
 */
export async function wholeSpec(
  spec: Spec,
  stored: FullSpec,
  defaults: DriverDefaults | undefined,
  drivers: Drivers,
): Promise<FullSpec> {
  const given = withDefaults(spec);
  const filled = await filledIn(given.driver, defaults, drivers);
  const driver = Object.fromEntries(Object.entries(stored.driver).filter(([key]) => key in filled));
  const version = stored.kubernetes?.version;
  const kept = withDefaults({ name: stored.name, driver, ...(version && { kubernetes: { version } }) });
  return withNewDefaults(mergeSpec(given, kept), drivers);
}

/** Also drops a mapping that this leaves empty. */
function without<T extends object>(spec: T, path: string): T {
  const [key = "", inner] = path.split(".");
  const { [key]: value, ...rest } = spec as Record<string, object>;
  const left = inner && value && without(value, inner);
  return (left && Object.keys(left).length > 0 ? { ...spec, [key]: left } : rest) as T;
}

/** The stored spec without the keys for which a new cluster would get the same value. */
export async function shortSpec(
  stored: FullSpec,
  defaults: DriverDefaults | undefined,
  drivers: Drivers,
): Promise<Spec> {
  const settings = Object.keys(stored.driver).map((key) => `driver.${key}`);
  const paths = [...CLUSTER_PATHS.filter((path) => path !== "driver"), ...settings];
  const completed = async (spec: FullSpec, path: string): Promise<object> =>
    settings.includes(path) && path !== "driver.name"
      ? { driver: await filledIn(spec.driver, defaults, drivers, spec.kubernetes?.version) }
      : withNewDefaults(spec, drivers);
  let short: Spec = stored;
  for (const path of paths.filter((each) => valueAt(stored, each) !== undefined)) {
    // A driver refuses to do without a setting that it needs.
    const fresh = await completed(withDefaults(without(stored, path)), path).catch(() => ({}));
    if (isDeepStrictEqual(valueAt(fresh, path), valueAt(stored, path))) short = without(short, path);
  }
  return short;
}
