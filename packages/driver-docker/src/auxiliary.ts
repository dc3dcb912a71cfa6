// Auxiliary containers: the API's load balancer, the proxies for published ports, and the registry.
import { archiveOf, type Call, failure, fatalLine, ProblemError, portTaken, sleep } from "@quorate/sdk";
import type Docker from "dockerode";
import { ensureRunning, type Place } from "./container.ts";
import { engineSaid, tolerate } from "./engine.ts";

/** What the auxiliary containers need from their fleet. */
export interface Context extends Place {
  readonly docker: Docker;
  addressOf(machine: string): string;
  nodeImage(): Promise<string>;
  balancerImage(): Promise<string>;
  registryImage(): Promise<string>;
}

const CONFIG_PATH = "/quorate-haproxy.cfg";

export const HAPROXY: Docker.ContainerCreateOptions = {
  Entrypoint: ["haproxy", "-W", "-db", "-f", CONFIG_PATH],
  Cmd: [],
  Tty: true,
  StopSignal: "SIGTERM",
};

export async function startAuxiliary(docker: Docker, found: Docker.ContainerInspectInfo): Promise<void> {
  await ensureRunning(docker, found).catch((error: unknown) => {
    const message = engineSaid(error);
    if (!/port is already allocated|address already in use|ports are not available/i.test(message)) throw error;
    const published = Object.values<Docker.PortBinding[]>(found.HostConfig.PortBindings).flat();
    const { HostPort: port } = published.find(({ HostPort }) => message.match(`:${HostPort}\\b`)) ?? published[0] ?? {};
    throw new ProblemError(portTaken(Number(port)));
  });
}

/** If a container has exited right after its start: stops it from restarting, and throws the error from its log. */
export async function assertStaysUp(
  docker: Docker,
  before: Docker.ContainerInspectInfo,
  { code, hint }: { readonly code: string; readonly hint: string },
  call: Call,
): Promise<void> {
  const container = docker.getContainer(before.Id);
  await sleep(300, call.signal);
  const { State, RestartCount } = await container.inspect();
  if (State.Running && !State.Restarting && RestartCount <= before.RestartCount) return;
  await container.stop({ t: 0 }).catch(tolerate(304));
  const log = String(await container.logs({ stdout: true, stderr: true, tail: 20 }));
  throw failure(code, `${before.Name.slice(1)} stopped at once: ${fatalLine(log) ?? "it printed nothing"}`, hint);
}

/** Starts an HAProxy container with this configuration, or has it reload. */
export async function runHaproxy(
  docker: Docker,
  found: Docker.ContainerInspectInfo,
  content: string,
  call: Call,
): Promise<void> {
  const container = docker.getContainer(found.Id);
  await container.putArchive(await archiveOf([{ path: CONFIG_PATH, content, mode: 0o644 }]), { path: "/" });
  await startAuxiliary(docker, found);
  if (found.State.Running) await container.kill({ signal: "SIGUSR2" });
  const hint = "Its image must hold HAProxy 2.2 or later, with TLS.";
  await assertStaysUp(docker, found, { code: "balancer-failed", hint }, call);
}
