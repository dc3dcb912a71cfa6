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

export async function readKernel(
  docker: Docker,
  info: EngineInfo,
  image: string,
  labels: Record<string, string>,
): Promise<Kernel> {
  const probe = await docker.createContainer({
    Image: image,
    Entrypoint: ["cat", "/proc/sys/fs/inotify/max_user_instances", "/proc/net/route"],
    Cmd: [],
    Tty: true,
    Labels: labels,
    HostConfig: {
      NetworkMode: "host",
      UsernsMode: usernsMode(info),
      LogConfig: { Type: "json-file", Config: {} },
    },
  });
  try {
    await probe.start();
    await probe.wait();
    const output = String(await probe.logs({ stdout: true, stderr: true })).replaceAll("\r", "");
    const inotifyInstances = Number.parseInt(output, 10);
    if (Number.isNaN(inotifyInstances))
      throw failure("bad-image", `${image} cannot read the kernel's limits: ${output.trim()}`);
    return { inotifyInstances, routes: parseRoutes(output) };
  } catch (error) {
    if (!/executable file not found/.test(String(error))) throw error;
    throw failure(
      "bad-image",
      `${image} is not a node image: it has no \`cat\``,
      "Use kindest/node, or an image like it.",
    );
  } finally {
    await probe.remove({ force: true, v: true }).catch(tolerate(404));
  }
}
