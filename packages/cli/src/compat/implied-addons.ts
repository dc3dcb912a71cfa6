import type { Spec } from "@quorate/sdk/internal";

/** A cluster that was made without an add-on does not get it from a file that only implies it. */
export function withoutNewAddons({ addons = {}, ...spec }: Spec, stored: Spec): Spec {
  const known = Object.entries(addons).filter(([name]) => name in (stored.addons ?? {}));
  return known.length > 0 ? { ...spec, addons: Object.fromEntries(known) } : spec;
}
