// How two specs differ, key by key.
import { isDeepStrictEqual } from "node:util";
import { FIELDS, type FullSpec, isMapping, type SpecChange, type SpecPath } from "@quorate/sdk/internal";
import { MASK, masked } from "./masks.ts";
import { isSameNode } from "./membership.ts";
import { specsByName } from "./record-access.ts";
import { CLUSTER_PATHS, NODE_KEYS, valueAt } from "./spec-keys.ts";

export interface FieldChange extends SpecChange {
  /** The change's row in `FIELDS`. */
  readonly field: SpecPath;
}

/** Prefixed to secrets during the comparison, so that they can be masked afterwards. No value in a spec has it. */
const SEAL = "\0";

/** The key that identifies a list entry across two specs. */
function keyOf(item: unknown): string {
  if (!isMapping(item)) return String(item);
  if (item.protocol === "udp") return `${item.port}/udp`;
  const key = item.effect ? `${item.key}:${item.effect}` : (item.name ?? item.host ?? item.port ?? item.path);
  return String(key ?? item.sha256);
}

/** Indexes a list by `keyOf`. A repeated key, such as a flag given twice, gets a suffix. */
function keyed(list: unknown): Map<string, unknown> {
  const entries = new Map<string, unknown>();
  for (const item of Array.isArray(list) ? list : []) {
    let key = keyOf(item);
    while (entries.has(key)) key += "+";
    entries.set(key, item);
  }
  return entries;
}

function* inLists(path: string, from: unknown, to: unknown): Generator<SpecChange> {
  const [before, after] = [keyed(from), keyed(to)];
  for (const [key, item] of before)
    if (after.has(key)) yield* differences(`${path}[${key.includes(SEAL) ? MASK : key}]`, item, after.get(key));
    else yield { path, from: item };
  for (const [key, item] of after) if (!before.has(key)) yield { path, to: item };
  const order = (these: Map<string, unknown>, those: Map<string, unknown>): string[] =>
    [...these.keys()].filter((key) => those.has(key));
  if (!isDeepStrictEqual(order(before, after), order(after, before))) yield { path, from, to };
}

/** An empty list or mapping equals an omitted one. */
function* differences(path: string, from: unknown, to: unknown): Generator<SpecChange> {
  const both = (is: (value: unknown) => boolean): boolean =>
    [from, to].every((value) => value === undefined || is(value));
  if (isDeepStrictEqual(from, to)) return;
  if (both(Array.isArray)) return yield* inLists(path, from, to);
  if (!both(isMapping)) return yield { path, from, to };
  const [before = {}, after = {}] = [from, to] as (Record<string, unknown> | undefined)[];
  for (const key of Object.keys({ ...before, ...after })) yield* differences(`${path}.${key}`, before[key], after[key]);
}

const inField = (field: SpecPath, changes: Iterable<SpecChange>): FieldChange[] =>
  [...changes].map((change) => ({ ...change, field }));

function* inNodes(from: FullSpec, to: FullSpec): Generator<FieldChange> {
  const [before, after] = [specsByName(from), specsByName(to)];
  for (const name of new Set([...before.keys(), ...after.keys()])) {
    const [old, next] = [before.get(name), after.get(name)];
    if (old && next && isSameNode(old, next)) {
      const path = `${old.role}s[${name}]`;
      for (const key of NODE_KEYS)
        yield* inField(`nodes[].${key}` as SpecPath, differences(`${path}.${key}`, old[key], next[key]));
      // On a server, an empty list takes the control-plane taint away.
      if (old.role === "server" && !old.taints !== !next.taints && (old.taints ?? next.taints)?.length === 0)
        yield { field: "nodes[].taints", path: `${path}.taints`, ...(old.taints ? { from: [] } : { to: [] }) };
      continue;
    }
    for (const [side, node] of Object.entries({ from: old, to: next })) {
      if (!node) continue;
      const { role, ...entry } = node;
      const field = `${role}s` as const;
      if (Array.isArray(from[field]) || Array.isArray(to[field])) yield { field, path: field, [side]: entry };
    }
  }
}

/** Every change from one spec to the other. A secret that changes is listed, and masked on both sides. */
export function changesBetween(stored: FullSpec, wanted: FullSpec): FieldChange[] {
  const comparable = (spec: FullSpec): FullSpec =>
    masked({ ...spec, api: { ...spec.api, sans: spec.api?.sans?.toSorted() } }, (secret) => SEAL + secret);
  const [from, to] = [comparable(stored), comparable(wanted)];
  const changes = CLUSTER_PATHS.flatMap((field) => {
    const [before, after] = [valueAt(from, field), valueAt(to, field)];
    const lists = FIELDS[field].onChange === "resize" && [before, after].some(Array.isArray);
    return lists ? [] : inField(field, differences(field, before, after));
  });
  const mask = (_key: string, value: unknown): unknown =>
    typeof value === "string" && value.startsWith(SEAL) ? MASK : value;
  return JSON.parse(JSON.stringify([...changes, ...inNodes(from, to)], mask));
}
