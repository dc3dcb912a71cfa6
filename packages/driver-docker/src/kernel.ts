import { failure } from "@quorate/sdk";
import type Docker from "dockerode";
import { type EngineInfo, tolerate, usernsMode } from "./engine.ts";

/** The engine's kernel, which may be a VM's or another host's rather than this machine's. */
export interface Kernel {
  readonly inotifyInstances: number;
  /** The ranges that it routes somewhere, such as a LAN's or a VPN's. */
  readonly routes: readonly string[];
}

/** Wider routes are ignored: they act as a default route, like a VPN's 0.0.0.0/1 and 128.0.0.0/1. */
const WIDEST_ROUTE = 8;

/** Reads /proc/net/route, whose addresses are little-endian hex. */
export function parseRoutes(table: string): string[] {
  return [...table.matchAll(/^\S+\t([0-9A-F]{8})\t(?:\S+\t){5}([0-9A-F]{8})\t/gm)].flatMap(
    ([, destination = "", mask = ""]) => {
      const prefix = Number.parseInt(mask, 16).toString(2).replaceAll("0", "").length;
      return prefix < WIDEST_ROUTE ? [] : [`${Buffer.from(destination, "hex").reverse().join(".")}/${prefix}`];
    },
  );
}

/** Runs a program of the image once, and returns what it printed. */
async function probe(docker: Docker, info: EngineInfo, options: Docker.ContainerCreateOptions): Promise<string> {
  const container = await docker.createContainer({
    ...options,
    Cmd: [],
    Tty: true,
    HostConfig: { ...options.HostConfig, UsernsMode: usernsMode(info), LogConfig: { Type: "json-file", Config: {} } },
  });
  try {
    await container.start();
    await container.wait();
    return String(await container.logs({ stdout: true, stderr: true })).replaceAll("\r", "");
  } finally {
    await container.remove({ force: true, v: true }).catch(tolerate(404));
  }
}

export async function readKernel(
  docker: Docker,
  info: EngineInfo,
  image: string,
  labels: Record<string, string>,
): Promise<Kernel> {
  const output = await probe(docker, info, {
    Image: image,
    Entrypoint: ["cat", "/proc/sys/fs/inotify/max_user_instances", "/proc/net/route"],
    Labels: labels,
    HostConfig: { NetworkMode: "host" },
  }).catch((error: unknown) => {
    if (!/executable file not found/.test(String(error))) throw error;
    throw failure(
      "bad-image",
      `${image} is not a node image: it has no \`cat\``,
      "Use kindest/node, or an image like it.",
    );
  });
  const inotifyInstances = Number.parseInt(output, 10);
  if (Number.isNaN(inotifyInstances))
    throw failure("bad-image", `${image} cannot read the kernel's limits: ${output.trim()}`);
  return { inotifyInstances, routes: parseRoutes(output) };
}

/** The inotify instances that the nodes' user has open. It is 0 if the engine hides its machine's processes. */
export async function countInotify(
  docker: Docker,
  info: EngineInfo,
  image: string,
  labels: Record<string, string>,
): Promise<number> {
  const output = await probe(docker, info, {
    Image: image,
    Entrypoint: ["bash", "-c", "find /proc/[0-9]*/fd -user 0 -lname anon_inode:inotify 2>/dev/null | wc -l"],
    Labels: labels,
    HostConfig: {
      NetworkMode: "none",
      PidMode: "host",
      CapAdd: ["SYS_PTRACE"],
      SecurityOpt: ["apparmor=unconfined", "label=disable"],
    },
  }).catch(tolerate(400, 403, 500));
  return Number(output) || 0;
}
