// What the schemas of kind's and k3d's files share.
import { BAD_ALIAS, isMapping, yamlFault, z } from "@quorate/sdk/internal";
import { parseAllDocuments } from "yaml";
import { type Mapping, untranslatable } from "./translation.ts";

const LONGEST_LIST = 1000;

export const listOf = <Item extends z.ZodType>(item: Item): z.ZodArray<Item> =>
  z.array(item).max(LONGEST_LIST, `must list at most ${LONGEST_LIST}`);

/** kind and k3d both treat a key with a null value as absent. */
export function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isMapping(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, inner]) => (inner === null ? [] : [[key, withoutNulls(inner)]])),
  );
}

/** Parses YAML that is embedded in a string. Errors never quote it, since it may hold a password. */
export function valuesIn(source: string): unknown[] {
  const documents = parseAllDocuments(source, { merge: true, logLevel: "error" });
  const [error] = documents.flatMap(({ errors }) => errors);
  if (error) {
    const { message, hint } = yamlFault(error);
    throw untranslatable(`is not YAML: on its line ${error.linePos?.[0].line}, ${message}`, hint);
  }
  try {
    return documents.map((document) => document.toJS()).filter((value) => value !== null);
  } catch {
    throw untranslatable(`is not YAML: ${BAD_ALIAS}`);
  }
}

export function mappingsIn(source: string): Mapping[] {
  const values = valuesIn(source);
  if (values.length === 0 || !values.every(isMapping)) throw untranslatable("must hold a YAML mapping");
  return values;
}

/** Each leaf value, with the keys that lead to it. */
export function* leavesOf(
  value: unknown,
  path: readonly string[] = [],
): Generator<[path: readonly string[], value: unknown]> {
  if (!isMapping(value)) yield [path, value];
  else for (const [key, inner] of Object.entries(value)) yield* leavesOf(inner, [...path, key]);
}
