import { homedir } from "node:os";
import { resolve } from "node:path";
import {
  type DriverSchemas,
  dotted,
  isMapping,
  isUrl,
  type KnownKey,
  knownKeys,
  specJsonSchema,
} from "@quorate/sdk/internal";

const isLocalPath = (schema: KnownKey["schema"]): boolean =>
  schema.localPath === true || (schema.anyOf ?? []).some(isLocalPath);

/** The keys that name a file on this machine, with `[]` for a list's items. */
const localPaths = (driver: DriverSchemas): string[][] =>
  [...knownKeys(specJsonSchema(driver))].flatMap(({ parent, key, schema }) => {
    const path = dotted(parent, key).replaceAll("[]", ".[]").split(".");
    if (isLocalPath(schema)) return [path];
    return isMapping(schema.items) && isLocalPath(schema.items) ? [[...path, "[]"]] : [];
  });

/** The daemon runs in another working directory, so it takes only absolute paths. */
export function withAbsolutePaths(spec: unknown, driver: DriverSchemas, folder: string): unknown {
  const change = (value: unknown, [key, ...rest]: readonly string[]): unknown => {
    // With a `repo`, `chart` is a name.
    if (key === "chart" && isMapping(value) && "repo" in value) return value;
    if (key === undefined)
      return typeof value === "string" && value !== "" && !isUrl(value)
        ? resolve(folder, value.replace(/^~(?=\/)/, homedir))
        : value;
    if (key === "[]") return Array.isArray(value) ? value.map((item) => change(item, rest)) : value;
    return isMapping(value) && key in value ? { ...value, [key]: change(value[key], rest) } : value;
  };
  return [...localPaths(driver), ["charts", "[]", "chart"]].reduce(change, spec);
}
