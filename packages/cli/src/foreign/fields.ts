// What the schemas of kind's and k3d's files share.
import { isMapping, z } from "@quorate/sdk/internal";
import { parse } from "yaml";
import { type Mapping, unfit } from "./translation.ts";

const LONGEST_LIST = 1000;

export const listOf = <Item extends z.ZodType>(item: Item): z.ZodArray<Item> =>
  z.array(item).max(LONGEST_LIST, `must list at most ${LONGEST_LIST}`);

/** To both tools, a key with no value is not there. */
export function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isMapping(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, its]) => (its === null ? [] : [[key, withoutNulls(its)]])),
  );
}

/** For YAML that a file holds as text. The parser's pretty errors would quote it, and it may hold a password. */
export function mappingIn(source: string): Mapping {
  let value: unknown;
  try {
    value = parse(source, { prettyErrors: false, merge: true, logLevel: "error" });
  } catch (error) {
    throw unfit(`is not YAML: ${(error as Error).message}`);
  }
  if (!isMapping(value)) throw unfit("must hold a YAML mapping");
  return value;
}

/** Each value that is no mapping, with the keys that lead to it. */
export function* leavesOf(
  value: unknown,
  path: readonly string[] = [],
): Generator<[path: readonly string[], value: unknown]> {
  if (!isMapping(value)) yield [path, value];
  else for (const [key, inner] of Object.entries(value)) yield* leavesOf(inner, [...path, key]);
}
