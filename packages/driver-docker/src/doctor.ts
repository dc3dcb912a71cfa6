// Inspects a Docker engine for `quorate doctor`. It pulls no image.
import { readFile } from "node:fs/promises";
import { release as kernelVersion } from "node:os";
import type { Call, Problem } from "@quorate/sdk";
import type Docker from "dockerode";
import { type EngineInfo, explainEngineError, hasSecurityOption, openEngine, readInfo, tolerate } from "./engine.ts";
import { DEFAULT_HOST } from "./environment.ts";
import { type ImageCache, imageCaches, pruneImageCaches } from "./image-cache.ts";
import { nodeImageFor } from "./images.ts";
import { inotifyOfNodes } from "./inotify.ts";
import { countInotify, readKernel } from "./kernel.ts";
import { FOLDER_LABEL, ID_LABEL, NAME_LABEL } from "./names.ts";
import { engineSuitability, nameOf } from "./preflight.ts";
import { release } from "./release.ts";
import type { Settings } from "./settings.ts";

export interface Engine {
  readonly host: string;
  readonly info: EngineInfo;
  readonly rootless: boolean;
  /** The engine runs on this machine's kernel, and not in a VM or on another host. */
  readonly local: boolean;
  readonly problems: readonly Problem[];
  readonly image: { readonly name: string; readonly present: boolean };
  /** Instances in use, and the kernel's limit. Counting more than the nodes', or a non-local limit, takes the node image. */
  readonly inotify: { readonly inUse: number; readonly limit?: number };
  readonly clusters: readonly EngineCluster[];
  readonly imageCaches: readonly ImageCache[];
}

/** The containers, networks and volumes that are labelled with one cluster's id. */
export interface EngineCluster {
  readonly id: string;
  readonly name: string;
  /** The driver's state folder, which tells which daemon made the cluster. */
  readonly folder?: string;
  readonly running: boolean;
  readonly objects: readonly string[];
}

async function clustersOn(docker: Docker, containers: readonly Docker.ContainerInfo[]): Promise<EngineCluster[]> {
  const filters = { label: [ID_LABEL] };
  const [networks, { Volumes }] = await Promise.all([
    docker.listNetworks({ filters }),
    docker.listVolumes({ filters }),
  ]);
  const objects = [
    ...containers.map((each) => ({
      labels: each.Labels,
      description: `container ${nameOf(each)}`,
      running: each.State === "running",
    })),
    ...networks.map(({ Labels = {}, Name }) => ({ labels: Labels, description: `network ${Name}`, running: false })),
    ...(Volumes ?? []).map(({ Labels, Name }) => ({ labels: Labels, description: `volume ${Name}`, running: false })),
  ];
  return [...new Set(objects.map(({ labels }) => labels[ID_LABEL] ?? ""))].map((id) => {
    const ofCluster = objects.filter(({ labels }) => labels[ID_LABEL] === id);
    const label = (key: string): string | undefined => ofCluster.map(({ labels }) => labels[key]).find(Boolean);
    const running = ofCluster.some((each) => each.running);
    return {
      id,
      name: label(NAME_LABEL) ?? "",
      folder: label(FOLDER_LABEL),
      running,
      objects: ofCluster.map(({ description }) => description),
    };
  });
}

async function inspect(settings: Settings): Promise<Engine> {
  const { host = DEFAULT_HOST, image = nodeImageFor() } = settings;
  const docker = openEngine(settings);
  const info = await readInfo(docker);
  const containers = await docker.listContainers({ all: true, filters: { label: [ID_LABEL] } });
  const hasImage = (await docker.getImage(image).inspect().catch(tolerate(404))) !== undefined;
  const local = host.startsWith("unix://") && info.KernelVersion === kernelVersion();
  let limit: number | undefined;
  if (local) limit = Number(await readFile("/proc/sys/fs/inotify/max_user_instances", "utf8"));
  else if (hasImage) limit = (await readKernel(docker, info, image, {})).inotifyInstances;
  const open = hasImage ? await countInotify(docker, info, image, {}) : 0;
  return {
    host,
    info,
    rootless: hasSecurityOption(info, "rootless"),
    local,
    problems: [...engineSuitability({ info })],
    image: { name: image, present: hasImage },
    inotify: { inUse: Math.max(open, inotifyOfNodes(containers)), limit },
    clusters: await clustersOn(docker, containers),
    imageCaches: await imageCaches(docker),
  };
}

export const inspectEngine = (settings: Settings): Promise<Engine> =>
  inspect(settings).catch((error: unknown) => Promise.reject(explainEngineError(error, settings.host)));

export const removeFromEngine = (settings: Settings, cluster: EngineCluster, call: Call): Promise<void> =>
  release(openEngine(settings), cluster, "all", call);

export const removeUnusedCaches = (settings: Settings): Promise<ImageCache[]> => pruneImageCaches(openEngine(settings));

export { raiseInotify } from "./inotify.ts";
export { ENGINE_MEMORY_BYTES, MORE_MEMORY } from "./preflight.ts";
