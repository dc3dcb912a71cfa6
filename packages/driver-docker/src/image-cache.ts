// For each node image, a volume in which its Kubernetes images are unpacked once. All its nodes on the engine share it.
import type Docker from "dockerode";
import { type EngineInfo, hasSecurityOption, isPodman, tolerate } from "./engine.ts";
import { CACHE_LABEL, NAME_LABEL, USES_CACHE_LABEL } from "./names.ts";
import offerImageScript from "./offer-image.sh";
import type { EngineImage } from "./pull.ts";
import type { Mount } from "./settings.ts";
import type { Volume } from "./volumes.ts";

export const SHARE_IMAGES = "/usr/local/lib/share-images.sh";

/** What a node's container needs in order to use a cache. */
export interface Sharing {
  readonly mount: Docker.MountSettings;
  readonly entrypoint: string[];
}

interface Node {
  readonly image: string;
  readonly info: EngineInfo;
  readonly mounts?: readonly Mount[];
  readonly volume?: Volume;
}

/** A /var that has its own images keeps them, and one with a user's folder in it is left for the engine to fill. */
function canShare({ info, mounts = [], volume }: Node): boolean {
  if (volume) return volume.Labels[USES_CACHE_LABEL] !== undefined;
  return !isPodman(info) && !hasSecurityOption(info, "rootless") && !mounts.some(({ path }) => /^\/+var\b/.test(path));
}

export async function sharingFor(docker: Docker, node: Node): Promise<Sharing | undefined> {
  if (!canShare(node)) return undefined;
  const { Id, Config } = await docker.getImage(node.image).inspect();
  // The tag may have moved since the volume was filled.
  const former = node.volume?.Labels[USES_CACHE_LABEL];
  const kept = former && (await docker.getVolume(former).inspect().catch(tolerate(404)));
  const Source = kept ? former : `quorate-images-${Id.replace("sha256:", "").slice(0, 12)}`;
  const VolumeOptions = { Labels: { [CACHE_LABEL]: node.image } };
  return {
    mount: { Type: "volume", Source, Target: "/quorate-image-cache", VolumeOptions } as unknown as Docker.MountSettings,
    entrypoint: ["bash", SHARE_IMAGES, ...[Config.Entrypoint ?? [], Config.Cmd ?? []].flat()],
  };
}

/** Succeeds on a node that has this very image from its cache. The engine's tag may have moved since. */
export const hasFromCache = ({ name, id }: EngineImage): string[] => [
  ...["bash", "-c", '[[ $(<"/var/lib/containerd/piped/$1") == "$2" && $(ctr -n k8s.io images list -q "name==$3") ]]'],
  ...["has-image", encodeURIComponent(name), id, name],
];

/** Wraps a command that reads the image's archive, so that later clusters find the image in the cache. */
export const offering = ({ name, id }: EngineImage, argv: readonly string[]): string[] => [
  ...["unshare", "--mount", "bash", "-c", offerImageScript],
  ...["offer-image", `${id}=${encodeURIComponent(name)}`, ...argv],
];

export interface ImageCache {
  readonly volume: string;
  readonly image: string;
  /** The names of the clusters that use it, stopped ones included. */
  readonly clusters: readonly string[];
}

export async function imageCaches(docker: Docker): Promise<ImageCache[]> {
  const labelled = async (label: string): Promise<Volume[]> =>
    (await docker.listVolumes({ filters: { label: [label] } })).Volumes ?? [];
  const [caches, users] = await Promise.all([labelled(CACHE_LABEL), labelled(USES_CACHE_LABEL)]);
  return caches.map(({ Name, Labels }) => ({
    volume: Name,
    image: Labels[CACHE_LABEL] ?? "",
    clusters: [
      ...new Set(users.flatMap(({ Labels }) => (Labels[USES_CACHE_LABEL] === Name && Labels[NAME_LABEL]) || [])),
    ],
  }));
}

/** Returns the caches that it has removed. The engine refuses one that a container has just been made with. */
export async function pruneImageCaches(docker: Docker): Promise<ImageCache[]> {
  const removed: ImageCache[] = [];
  for (const cache of await imageCaches(docker))
    if (cache.clusters.length === 0)
      await docker
        .getVolume(cache.volume)
        .remove()
        .then(() => removed.push(cache), tolerate(404, 409));
  return removed;
}
