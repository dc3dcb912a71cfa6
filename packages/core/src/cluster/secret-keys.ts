// The keys that encrypt Secrets in etcd. The API servers write with the first, and read with any. A change takes three
// rollouts: every server gets the new key, it becomes the first, and once the Secrets are rewritten the others go.
// Storing Secrets in clear counts as a key, so turning encryption on or off is such a change too.
import { randomBytes } from "node:crypto";
import type { ClusterRecord, SecretKey } from "./record.ts";
import { isOn } from "./security.ts";

type Keyed = Pick<ClusterRecord, "spec" | "handBuilt" | "secretKeys">;

export const IN_CLEAR: SecretKey = { name: "identity" };

export const keysOf = ({ secretKeys }: Pick<Keyed, "secretKeys">): readonly SecretKey[] => secretKeys ?? [IN_CLEAR];

export const hasKey = (record: Pick<Keyed, "secretKeys">): boolean => keysOf(record).some(({ secret }) => secret);

const serialOf = ({ name }: SecretKey): number => Number.parseInt(name, 10) || 0;

const newestOf = (keys: readonly SecretKey[]): SecretKey | undefined =>
  keys.filter(({ secret }) => secret).sort((a, b) => serialOf(b) - serialOf(a))[0];

/** After a restore, two keys can have the same serial number, so a name has a random part too. */
export function newKey(others: readonly SecretKey[] = []): SecretKey {
  const serial = Math.max(0, ...others.map(serialOf)) + 1;
  return { name: `${serial}-${randomBytes(4).toString("hex")}`, secret: randomBytes(32).toString("base64") };
}

/** Each key once. The first list's first key stays the one that writes. */
export const mergedKeys = (...lists: (readonly SecretKey[])[]): SecretKey[] => [
  ...new Map(lists.flat().map((key) => [key.name, key])).values(),
];

/** The one key that is to remain. `undefined` if it has yet to be made. */
const wantedKey = (record: Keyed): SecretKey | undefined =>
  isOn(record, "encryptSecrets") ? newestOf(keysOf(record)) : IN_CLEAR;

const withKeys = <T extends Keyed>(record: T, secretKeys: readonly SecretKey[]): T => ({
  ...record,
  secretKeys: secretKeys.length > 1 || hasKey({ secretKeys }) ? secretKeys : undefined,
});

/** The first stage of the change that the spec asks for, if it asks for one. */
export const withWantedKey = <T extends Keyed>(record: T): T =>
  withKeys(record, mergedKeys(keysOf(record), [wantedKey(record) ?? newKey()]));

/** The first stage of a rotation. */
export const withNewKey = <T extends Keyed>(record: T): T =>
  isOn(record, "encryptSecrets") ? withKeys(record, [...keysOf(record), newKey(keysOf(record))]) : record;

export const isChangingKey = (record: Keyed): boolean => keysOf(record).length > 1;

/** Once every server has these keys, all write with the wanted one, and only older Secrets need the others. */
export const needsRewrite = (record: Keyed): boolean =>
  isChangingKey(record) && keysOf(record)[0]?.name === wantedKey(record)?.name;

/** The next stage. Every server must have the present one, and any rewrite that it needs must be done. */
export function withNextKeys<T extends Keyed>(record: T): T {
  const [keys, wanted] = [keysOf(record), wantedKey(record)];
  if (!wanted || !keys.some(({ name }) => name === wanted.name)) return withWantedKey(record);
  return withKeys(record, needsRewrite(record) ? [wanted] : mergedKeys([wanted], keys));
}
