// Lists of the spec's keys. They come from `FIELDS`, so that none can be missed.
import type { FullSpec, NodeSpec, SpecPath } from "@quorate/sdk/internal";
import { FIELDS } from "@quorate/sdk/internal";

const SPEC_PATHS = Object.keys(FIELDS) as SpecPath[];
export const NODE_KEYS = SPEC_PATHS.flatMap((path) => path.split("[].")[1] ?? []) as (keyof NodeSpec)[];
export const CLUSTER_PATHS = SPEC_PATHS.filter((path) => !path.includes("[]"));

export const valueAt = (spec: object, path: string): unknown =>
  path.split(".").reduce<unknown>((value, key) => (value as Record<string, unknown> | undefined)?.[key], spec);

/** The key reaches the nodes by a rollout. */
export const isRolledOut = (path: SpecPath): boolean => ["rollout", "upgrade", "move"].includes(FIELDS[path].onChange);

export const ROLLOUT_PATHS = CLUSTER_PATHS.filter(isRolledOut);

/** Their top-level keys. A failed rollout takes these back, and each server keeps them for `adopt`. */
export const ROLLOUT_KEYS = [...new Set(ROLLOUT_PATHS.map((path) => path.split(".")[0]))] as (keyof FullSpec)[];

export const pick = <T, Key extends keyof T>(from: T, keys: readonly Key[]) =>
  Object.fromEntries(keys.map((key) => [key, from[key]])) as Pick<T, Key>;
