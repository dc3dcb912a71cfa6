// Patches of containerd's configuration, as kind has them: TOML, merged table by table. No I/O.
import { parse, stringify, type TomlError } from "smol-toml";

type Table = Record<string, unknown>;

const isTable = (value: unknown): value is Table =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);

/** Whole numbers are read as BigInt, so that `1.0` is written back as a float, which containerd insists on. */
const read = (toml: string): Table => parse(toml, { integersAsBigInt: true });
const write = (table: Table): string => stringify(table, { numbersAsFloat: true });

/** Splits a patch into its plugins' `registry` tables and the rest, which is undefined if it sets nothing. */
export function readPatch(toml: string): { registries: Table[]; rest?: string } | { fault: [string, string] } {
  let patch: Table;
  try {
    patch = read(toml);
  } catch (error) {
    // The parser's message is not used: it quotes the source, which may hold a password.
    const { line, column } = error as TomlError;
    const hint = "Check the quotes and brackets there, and that no key or table is given twice.";
    return { fault: [`is not TOML from its line ${line}, column ${column}`, hint] };
  }
  const { version: _version, plugins = {}, ...others } = patch;
  const registries: Table[] = [];
  for (const [name, plugin] of Object.entries(plugins as Table)) {
    if (!isTable(plugin) || !isTable(plugin.registry)) continue;
    registries.push(structuredClone(plugin.registry));
    delete plugin.registry;
    if (Object.keys(plugin).length === 0) delete (plugins as Table)[name];
  }
  return { registries, rest: Object.keys({ ...others, ...(plugins as Table) }).length > 0 ? write(patch) : undefined };
}

export function faultInPatch(toml: string): [message: string, hint: string] | undefined {
  const patch = readPatch(toml);
  if ("fault" in patch) return patch.fault;
  return patch.registries.length > 0
    ? ["has a `registry` table, which would conflict with Quorate's own", "Use `registries`."]
    : undefined;
}

const merged = (base: unknown, patch: unknown): unknown =>
  isTable(base) && isTable(patch)
    ? { ...base, ...Object.fromEntries(Object.entries(patch).map(([key, value]) => [key, merged(base[key], value)])) }
    : patch;

/** A patch whose `version` is not that of the configuration is skipped, so one list can serve several images. */
export function patched(config: string, patches: readonly string[]): string {
  const base = read(config);
  const fitting = patches.map(read).filter(({ version = base.version }) => version === base.version);
  return write(fitting.reduce<unknown>(merged, base) as Table);
}
