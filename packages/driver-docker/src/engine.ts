import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { errnoOf, failure, messageOf, ProblemError, unknownOutcome } from "@quorate/sdk";
import Docker from "dockerode";
import { DEFAULT_HOST } from "./environment.ts";
import type { Settings } from "./settings.ts";

/** The part of `docker info` that the driver reads. */
export interface EngineInfo {
  readonly ServerVersion: string;
  readonly OSType: string;
  readonly OperatingSystem: string;
  readonly KernelVersion: string;
  readonly DockerRootDir: string;
  readonly MemTotal: number;
  readonly NCPU: number;
  readonly Driver: string;
  readonly DriverStatus?: readonly (readonly [string, string])[] | null;
  readonly CgroupVersion?: string;
  readonly SecurityOptions?: readonly string[] | null;
  readonly MemoryLimit: boolean;
  readonly PidsLimit: boolean;
  readonly CPUShares: boolean;
  /** Only Podman gives it. */
  readonly BuildahVersion?: string;
}

interface PodmanInfo {
  readonly host: { readonly cgroupControllers?: readonly string[] | null };
}

export const isPodman = (info: EngineInfo): boolean => info.BuildahVersion !== undefined;

export const hasSecurityOption = (info: EngineInfo, name: "rootless" | "userns"): boolean =>
  info.SecurityOptions?.some((option) => option.split(",").includes(`name=${name}`)) ?? false;

/** With userns-remap, a container must opt out of the remapping to be privileged or use the host's network. */
export const usernsMode = (info: EngineInfo): string => (hasSecurityOption(info, "userns") ? "host" : "");

export function openEngine({ host = DEFAULT_HOST, certPath }: Settings): Docker {
  // Each key is given, even as undefined, because dockerode fills the others from this process's environment.
  const blank = {
    host: undefined,
    port: undefined,
    ca: undefined,
    cert: undefined,
    key: undefined,
    protocol: "http" as const,
  };
  if (host.startsWith("unix://")) return new Docker({ ...blank, socketPath: host.slice("unix://".length) });
  const { hostname, port } = new URL(host);
  if (!certPath) return new Docker({ ...blank, host: hostname, port: port || 2375 });
  const [ca, cert, key] = ["ca.pem", "cert.pem", "key.pem"]
    .map((name) => join(certPath, name))
    .map((path) => (existsSync(path) ? readFileSync(path) : undefined));
  return new Docker({ protocol: "https", host: hostname, port: port || 2376, ca, cert, key });
}

/** Podman's Docker API denies the cpu controller of cgroup v2, so a rootless Podman's own API is asked for them. */
export async function readInfo(docker: Docker): Promise<EngineInfo> {
  const info: EngineInfo = await docker.info();
  if (!isPodman(info) || !hasSecurityOption(info, "rootless")) return info;
  const request = { path: "/v4.0.0/libpod/info", method: "GET", statusCodes: { 200: true } };
  const { host } = (await promisify(docker.modem.dial).call(docker.modem, request)) as PodmanInfo;
  const has = (controller: string): boolean => host.cgroupControllers?.includes(controller) ?? false;
  return { ...info, MemoryLimit: has("memory"), PidsLimit: has("pids"), CPUShares: has("cpu") };
}

export const statusOf = (error: unknown): number | undefined => (error as { statusCode?: number } | null)?.statusCode;

/** For `.catch`: returns `undefined` for these HTTP statuses. 404 is "not found", and 304 "already in that state". */
export const tolerate =
  (...statuses: number[]) =>
  (error: unknown): undefined => {
    if (!statuses.includes(statusOf(error) ?? 0)) throw error;
  };

/** The engine's own words, without dockerode's guess at what the status means. */
export const engineSaid = (error: unknown): string =>
  messageOf(error)
    .replace(/^\(HTTP code \d+\) [^-]*- /, "")
    .trim();

/** For `.catch`: ignores a conflict over a container's name, which passes. One over a network's name does not. */
export function unlessNameHeld(error: unknown): undefined {
  if (statusOf(error) !== 409 || !/container name/i.test(engineSaid(error))) throw error;
}

export function explainEngineError(error: unknown, host: string = DEFAULT_HOST): Error {
  if (error instanceof ProblemError) return error;
  const status = statusOf(error);
  // A 409 is temporary: an earlier call still holds the name, or is still removing the container.
  if (status) return (status === 409 ? unknownOutcome : failure)("docker-error", `Docker said: ${engineSaid(error)}`);
  const errno = errnoOf(error);
  if (errno === undefined) return error as Error;
  if (errno === "EACCES") {
    const hint =
      "Add your user to the `docker` group, log in again, and run `quorate daemon stop` so that the daemon joins it too.";
    return failure("docker-unreachable", `This user may not use the Docker engine at ${host}`, hint);
  }
  const hint =
    "Start Docker, or name another engine with DOCKER_HOST or `docker context use`. A cluster stays on the engine that made it.";
  return unknownOutcome("docker-unreachable", `No Docker engine answers at ${host} (${errno})`, hint);
}
