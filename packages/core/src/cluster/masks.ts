// The secrets in a spec: no reply shows them, and a mask that is sent back stands for the stored value.
import { FIELDS, type FullSpec, isMapping, refusal, type SpecPath } from "@quorate/sdk/internal";

export const MASK = "(sensitive)";

const SECRET_NAME = /pass(word|phrase)|secret|token|credential|(api|access|private)[-_]?key/i;
/** Keys such as `token-file` or `token-ttl` describe a secret, and do not hold one. */
const ABOUT_A_SECRET = /(file|path|dir|config|ttl|expiration|duration|period|syncs)$/i;

const URL_WITH_SECRET = /^\w+:\/\/([^/]*:[^/]*@|.*\?)/;

/** Keys of a chart's values that say what or where something is. Some also identify a list's entries. */
const PLAIN_VALUE =
  /^(name|host(name)?|port|path|sha256|effect|kind|type|image|registry|repository|tag|version|pullPolicy|cpu|memory|size)$|[a-z]Name$/;
/** In an error, a shorter value could as well be one of its own words. */
const SHORTEST_TELLING = 8;

type Scalar = string | number;

const hasSecretName = (keys: readonly string[]): boolean =>
  keys.slice(-2).some((key) => SECRET_NAME.test(key) && !ABOUT_A_SECRET.test(key));

/** A chart may call a password anything, so all text in its values is a secret unless its key says otherwise. */
const isSecretValue = (keys: readonly string[], value: Scalar): boolean =>
  typeof value === "number" ? hasSecretName(keys) : !PLAIN_VALUE.test(keys.at(-1) ?? "") || URL_WITH_SECRET.test(value);

/** `keys` is the path to the value. List entries, such as flags and variables, appear in it by their `name`. */
function isSecret(keys: readonly string[], value: Scalar): boolean {
  if (keys[0] === "charts" && keys[2] === "values") return isSecretValue(keys.slice(3), value);
  if (typeof value === "number") return false;
  const named = keys.at(-1) === "value" ? keys.at(-2) : keys.at(-1);
  if (keys.includes("extraEnvs")) return keys.at(-1) === "value";
  if (keys.at(-2) === "env" || keys.at(-1) === "content") return true;
  if (keys.includes("staticPodURLHeader") || URL_WITH_SECRET.test(value)) return true;
  return SECRET_NAME.test(named ?? "") && !ABOUT_A_SECRET.test(named ?? "");
}

type Replace = (value: Scalar, keys: readonly string[]) => unknown;

function mapText(value: unknown, replace: Replace, keys: readonly string[] = []): unknown {
  if (typeof value === "string" || typeof value === "number") return replace(value, keys);
  const id = keys.join() === "files" ? "path" : "name";
  if (Array.isArray(value))
    return value.map((item, index) => mapText(item, replace, [...keys, String(item?.[id] ?? item?.sha256 ?? index)]));
  if (!isMapping(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key, mapText(inner, replace, [...keys, key])]),
  );
}

function fieldAt([first, second, third]: readonly string[]): SpecPath {
  if (first === "servers" || first === "agents") return `nodes[].${third}` as SpecPath;
  return (`${first}.${second}` in FIELDS ? `${first}.${second}` : first) as SpecPath;
}

/** Returns the spec with each secret replaced by the result of `mask`. */
export const masked = (spec: FullSpec, mask: Replace = () => MASK): FullSpec =>
  mapText(spec, (value, keys) =>
    FIELDS[fieldAt(keys)]?.secret && isSecret(keys, value) ? mask(value, keys) : value,
  ) as FullSpec;

/** The texts in a chart's values that no message may quote. */
export function secretsInValues(values: unknown): string[] {
  const secrets: string[] = [];
  mapText(values, (value, keys) => {
    const shortest = hasSecretName(keys) ? 3 : SHORTEST_TELLING;
    if (isSecretValue(keys, value) && String(value).length >= shortest) secrets.push(String(value));
  });
  return secrets;
}

/** Replaces each mask in `input`, a spec that is not yet validated, with the stored secret. */
export function unmasked(input: unknown, stored?: FullSpec): unknown {
  const secrets = new Map<string, Scalar[]>();
  // A flag may be given twice, and each keeps its own value.
  if (stored)
    masked(stored, (value, keys) => secrets.set(keys.join("."), [...(secrets.get(keys.join(".")) ?? []), value]));
  return mapText(input, (value, keys) => {
    const secret = secrets.get(keys.join("."))?.shift();
    if (value !== MASK) return value;
    if (secret !== undefined) return secret;
    throw refusal(
      "invalid-spec",
      `${keys.join(".")} is the mask ${MASK}, but the cluster has no stored value for that key`,
      "Give the real value, or `${VARIABLE}` to keep it out of a shared file.",
    );
  });
}
