// k3s's own paths on a node, and k3d's short names for them. From k3d-io/k3d: pkg/types/k3s/paths.go.
import { untranslatable } from "./translation.ts";

const STORAGE = /^(k3s-storage|\/var\/lib\/rancher\/k3s\/storage)(?=\/|$)/;
/** Where the `storage` add-on keeps its volumes. */
const VOLUMES = "/var/local-path-provisioner";

export const isForManifests = (path: string): boolean =>
  /^(k3s-manifests(-custom)?|\/var\/lib\/rancher\/k3s\/server\/manifests)(\/|$)/.test(path);

/** The path on a node of Quorate's. Throws for one that only k3s would read. */
export function nodePathFor(path: string): string {
  if (STORAGE.test(path)) return path.replace(STORAGE, VOLUMES);
  if (!/^(k3s-|\/(var\/lib|etc)\/rancher\/)/.test(path)) return path;
  throw untranslatable(
    `${path} is a k3s path, which Quorate's nodes do not read`,
    "Give mirrors in `registries.config`, and k3s's settings in `extraArgs`. A converted file takes `driver.containerdConfigPatches`.",
  );
}
