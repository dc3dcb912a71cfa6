// What a spec gets for the keys that it omits, and the way back from a stored spec to the keys that had to be named.
import { isDeepStrictEqual } from "node:util";
import type { DriverDefaults, DriverSettings, FullSpec, Spec } from "@quorate/sdk/internal";
import { withDefaultAddons } from "../../addons/checks.ts";
import { mergeSpec, withDefaults } from "../../cluster/merge-spec.ts";
import type { ClusterRecord } from "../../cluster/record.ts";
import { needsRollout } from "../../cluster/rollout.ts";
import { withSafeDefaults } from "../../cluster/security.ts";
import { CLUSTER_PATHS, valueAt } from "../../cluster/spec-keys.ts";
import type { Drivers } from "../../session/sessions.ts";

const RESTARTS = "Each node is restarted in turn, and each server up to three times. Pods keep running";
const SHORT_TOKENS = "A pod that reads its service account's token only once loses the API an hour after it starts";
const POLICIES = "NetworkPolicies are enforced from now on, and block what they do not allow";

/** Docker's settings that one shell may give and another not. */
const FROM_SHELL = ["certPath", "registryImage"];

/** What an older or an adopted cluster risks by the defaults that `wanted` gives it, for the user to confirm. */
export function lossesToDefaults(record: ClusterRecord, wanted: FullSpec): string[] {
  const gains = (path: string): boolean => valueAt(record.spec, path) === undefined && valueAt(wanted, path) === true;
  const secures = Object.keys(wanted.security ?? {}).some((key) => gains(`security.${key}`));
  return [
    secures && needsRollout(record, wanted) && RESTARTS,
    gains("security.harden") && SHORT_TOKENS,
    gains("addons.networkPolicy") && POLICIES,
  ].flatMap((loss) => loss || []);
}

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
  const driver = await drivers.get(name);
  const complete = async (at?: string): Promise<DriverSettings> => (await driver.complete?.(given, at)) ?? given;
  // After an upgrade, the settings no longer fit the version: Docker's image has the one before.
  return complete(version).catch(() => complete());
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
  const stays = (key: string): boolean =>
    key in filled || (stored.driver.name === "docker" && FROM_SHELL.includes(key));
  const driver = Object.fromEntries(Object.entries(stored.driver).filter(([key]) => stays(key)));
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
