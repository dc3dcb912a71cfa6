// Inspects a Docker engine for `quorate doctor`. It pulls no image.
import { readFile } from "node:fs/promises";
import { release as kernelVersion } from "node:os";
import type { Call, Problem } from "@quorate/sdk";
import type Docker from "dockerode";
import { type EngineInfo, explainEngineError, hasSecurityOption, openEngine, tolerate } from "./engine.ts";
import { DEFAULT_HOST } from "./environment.ts";
import { nodeImageFor } from "./images.ts";
import { readKernel } from "./kernel.ts";
import { FOLDER_LABEL, ID_LABEL, MACHINE_LABEL, NAME_LABEL } from "./names.ts";
import { engineKind, inotifyInUse, nameOf } from "./preflight.ts";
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
  /** For an engine that is not local, the limit can be read only once it has the node image. */
  readonly inotify: { readonly inUse: number; readonly limit?: number };
  readonly clusters: readonly EngineCluster[];
}

/** The containers, networks and volumes that are labelled with one cluster's id. */
export interface EngineCluster {
  readonly id: string;
  readonly name: string;
  /** The folder of the driver that made it. */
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
      what: `container ${nameOf(each)}`,
      running: each.State === "running",
    })),
    ...networks.map(({ Labels = {}, Name }) => ({ labels: Labels, what: `network ${Name}`, running: false })),
    ...(Volumes ?? []).map(({ Labels, Name }) => ({ labels: Labels, what: `volume ${Name}`, running: false })),
  ];
  return [...new Set(objects.map(({ labels }) => labels[ID_LABEL] ?? ""))].map((id) => {
    const own = objects.filter(({ labels }) => labels[ID_LABEL] === id);
    const label = (key: string): string | undefined => own.map(({ labels }) => labels[key]).find(Boolean);
    const running = own.some((each) => each.running);
    return {
      id,
      name: label(NAME_LABEL) ?? "",
      folder: label(FOLDER_LABEL),
      running,
      objects: own.map(({ what }) => what),
    };
  });
}

async function inspect(settings: Settings): Promise<Engine> {
  const { host = DEFAULT_HOST, image: name = nodeImageFor() } = settings;
  const docker = openEngine(settings);
  const info: EngineInfo = await docker.info();
  const containers = await docker.listContainers({ all: true, filters: { label: [ID_LABEL] } });
  const present = (await docker.getImage(name).inspect().catch(tolerate(404))) !== undefined;
  const local = host.startsWith("unix://") && info.KernelVersion === kernelVersion();
  const limit = local
    ? Number(await readFile("/proc/sys/fs/inotify/max_user_instances", "utf8"))
    : present
      ? (await readKernel(docker, info, name, {})).inotifyInstances
      : undefined;
  const nodes = containers.filter(({ State, Labels }) => State === "running" && Labels[MACHINE_LABEL]);
  return {
    host,
    info,
    rootless: hasSecurityOption(info, "rootless"),
    local,
    problems: [...engineKind({ info })],
    image: { name, present },
    inotify: { inUse: inotifyInUse(nodes), limit },
    clusters: await clustersOn(docker, containers),
  };
}

export const inspectEngine = (settings: Settings): Promise<Engine> =>
  inspect(settings).catch((error: unknown) => Promise.reject(explainEngineError(error, settings.host)));

export const removeFromEngine = (settings: Settings, cluster: EngineCluster, call: Call): Promise<void> =>
  release(openEngine(settings), cluster, "all", call);

export { raiseInotify } from "./preflight.ts";
