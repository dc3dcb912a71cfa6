// Checks whether this machine and its Docker engine could run a cluster of three servers.
import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { ENGINE_MEMORY_BYTES, type Engine, MORE_MEMORY, raiseInotify } from "@quorate/driver-docker/doctor";
import { freeBytes, gibibytes, NEEDS } from "@quorate/sdk/internal";
import { type Check, failed, graded } from "./check.ts";

const GIB = 2 ** 30;
/** Below `least`, etcd is about to fail. `enough` holds the node image and three servers. */
const DISK = { least: GIB, enough: 8 * GIB };

export const gradeOf = (has: number, least: number, enough: number): Check["state"] =>
  has < least ? "failed" : has < enough ? "warning" : "ok";

export const diskCheck = (name: string, free: number, where: string, hint: string, enough = DISK.enough): Check =>
  graded(name, gradeOf(free, DISK.least, enough), `${gibibytes(free)} free ${where}`, hint);

const nearestFolder = (path: string): string => (existsSync(path) ? path : nearestFolder(dirname(path)));

export const homeCheck = async (home: string): Promise<Check> =>
  diskCheck(
    "state",
    await freeBytes(nearestFolder(home)),
    `in ${home}`,
    "Free some space there, for records and snapshots.",
    2 * GIB,
  );

function programCheck(program: string, without: Check["state"], hint: string): Check {
  const path = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, program))
    .find(existsSync);
  return graded(program, path ? "ok" : without, path ?? "not on PATH", hint);
}

export const programChecks = (driver: string): Check[] => [
  ...(driver === "ssh" ? [programCheck("ssh", "failed", "Install the OpenSSH client.")] : []),
  ...(driver === "vm" ? [programCheck("qemu-img", "failed", "Install QEMU.")] : []),
  programCheck("kubectl", "warning", "Quorate does not need it, but you will: https://kubernetes.io/docs/tasks/tools/"),
];

function inotifyCheck({ inotify: { inUse, limit } }: Engine): Check {
  if (limit === undefined)
    return graded("inotify", "skipped", "the engine's limit can be read once it has the node image");
  const each = NEEDS.server.inotifyInstances;
  const state = gradeOf(limit - inUse, 0, 3 * each);
  const message = `${limit} instances, of which about ${inUse} are in use, and three more servers would use up to ${3 * each}`;
  return graded("inotify", state, message, raiseInotify(inUse + 3 * each));
}

function imageCacheCheck({ imageCaches }: Engine): Check {
  const described = imageCaches.map(({ volume, image, clusters }) => {
    const use = clusters.length > 0 ? `used by ${clusters.join(", ")}` : "unused, so `--prune` would remove it";
    return `${volume} of ${image.split("@")[0]}, ${use}`;
  });
  return graded("image cache", "ok", described.join("; ") || "none");
}

/** `free` is the free space in Docker's data folder, if that is on this machine. */
export function engineChecks(engine: Engine, free: number | undefined): Check[] {
  const { host, info, rootless, problems, image } = engine;
  const { memoryBytes } = NEEDS.server;
  return [
    graded(
      "engine",
      "ok",
      `${info.ServerVersion}${rootless ? ", rootless," : ""} on ${info.OperatingSystem}, at ${host}`,
    ),
    ...(problems.length > 0
      ? problems.map((problem) => failed("cgroups", problem))
      : [graded("cgroups", "ok", `v${info.CgroupVersion}`)]),
    graded(
      "memory",
      gradeOf(info.MemTotal - ENGINE_MEMORY_BYTES, memoryBytes, 5 * memoryBytes),
      `${gibibytes(info.MemTotal)}, and three idle servers and the engine use ${gibibytes(3 * memoryBytes + ENGINE_MEMORY_BYTES)}`,
      MORE_MEMORY,
    ),
    free === undefined
      ? graded("disk", "skipped", "the engine's disk cannot be seen from here", "See `docker system df`.")
      : diskCheck(
          "disk",
          free,
          `in ${info.DockerRootDir}`,
          "Free some space there. `docker system df` shows what Docker holds.",
        ),
    inotifyCheck(engine),
    graded(
      "node image",
      "ok",
      `${image.name.split("@")[0]} ${image.present ? "is there" : "will be pulled by the first create"}`,
    ),
    imageCacheCheck(engine),
  ];
}
