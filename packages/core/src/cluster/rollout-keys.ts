// The keys of the spec that reach the nodes by a rollout. They come from `FIELDS`, so that none can be missed.

import type { FullSpec, SpecPath } from "@quorate/sdk/internal";
import { CLUSTER_PATHS, FIELDS } from "@quorate/sdk/internal";

export const isRolledOut = (path: SpecPath): boolean => ["rollout", "upgrade", "move"].includes(FIELDS[path].onChange);

export const ROLLOUT_PATHS = CLUSTER_PATHS.filter(isRolledOut);

/** Their top-level keys. A failed rollout takes these back, and each server keeps them for `adopt`. */
export const ROLLOUT_KEYS = [...new Set(ROLLOUT_PATHS.map((path) => path.split(".")[0]))] as (keyof FullSpec)[];

export const pick = <T, Key extends keyof T>(from: T, keys: readonly Key[]) =>
  Object.fromEntries(keys.map((key) => [key, from[key]])) as Pick<T, Key>;
