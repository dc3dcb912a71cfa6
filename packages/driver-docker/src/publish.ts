// A container's ports cannot change, so published ports are on auxiliary containers, which can be replaced.
import {
  type Call,
  joinHostPort,
  LOOPBACK,
  type Published,
  type PublishedPort,
  type PublishRequest,
  sha256,
} from "@quorate/sdk";
import type Docker from "dockerode";
import { assertStaysUp, type Context, HAPROXY, runHaproxy, startAuxiliary } from "./auxiliary.ts";
import { attached, findContainer, ipv6At } from "./container.ts";
import { tolerate } from "./engine.ts";
import {
  DIGEST_LABEL,
  labelsOf,
  portsName,
  REGISTRY_HOST,
  REGISTRY_PORT,
  registryName,
  udpPortsName,
} from "./names.ts";
import { portsAddress, registryAddress } from "./network.ts";
import { udpPortsOptions } from "./udp-ports.ts";

/** As kind's own example names it, in site/static/examples/kind-with-registry.sh. */
export const REGISTRY_IMAGE = "registry:3";
/** HAProxy's user cannot bind a privileged port, so inside the container the ports are numbered from here. */
const FIRST_INNER_PORT = 10_000;

/** A Service has only the cluster's primary family, unless it asks for more. */
function primaryAddressOf(context: Context, machine: string): string {
  const address = context.addressOf(machine);
  return (context.families?.[0] === "ipv6" && ipv6At(context, address)) || address;
}

/** With several machines, health checks pick those that answer. A single machine needs no checks. */
const listener = (
  context: Context,
  { port, machines, target }: PublishedPort,
  index: number,
): string => `listen port-${port}
  bind :${FIRST_INNER_PORT + index}
  default-server ${machines.length > 1 ? "check inter 1s rise 1 fall 1" : "no-check"}
${machines.map((name) => `  server ${name} ${joinHostPort(primaryAddressOf(context, name), target)}\n`).join("")}`;

const configOf = (context: Context, ports: readonly PublishedPort[]): string => `global
  maxconn 4000
  hard-stop-after 1m
defaults
  mode tcp
  timeout connect 2s
  timeout client 4h
  timeout server 4h
  retries 2
  option redispatch 1
${ports.map((port, index) => listener(context, port, index)).join("")}`;

async function portsOptions(context: Context, ports: readonly PublishedPort[]): Promise<Docker.ContainerCreateOptions> {
  const bindings = ports.map(({ address, port }, index) => [
    `${FIRST_INNER_PORT + index}/tcp`,
    [{ HostIp: address, HostPort: String(port) }],
  ]);
  return {
    ...HAPROXY,
    Image: await context.balancerImage(),
    ExposedPorts: Object.fromEntries(bindings.map(([inner]) => [inner, {}])),
    ...attached(context, portsAddress(context.subnet), { PortBindings: Object.fromEntries(bindings) }),
  };
}

async function registryOptions(context: Context, port: number): Promise<Docker.ContainerCreateOptions> {
  const { docker, cluster } = context;
  const inner = `${REGISTRY_PORT}/tcp`;
  // With the id in its name, the volume outlives this container, and no later cluster gets it.
  const volume = `${registryName(cluster)}-${cluster.id}`;
  // Mounting would also create the volume, but Podman then drops the labels.
  await docker.createVolume({ Name: volume, Labels: labelsOf(cluster) });
  return {
    Image: await context.registryImage(),
    Tty: true,
    ExposedPorts: { [inner]: {} },
    ...attached(context, registryAddress(context.subnet), {
      PortBindings: { [inner]: [{ HostIp: LOOPBACK, HostPort: String(port) }] },
      Mounts: [{ Type: "volume", Source: volume, Target: "/var/lib/registry" }],
    }),
  };
}

/** Creates the container, or replaces it if its options have changed. Without options, removes it. */
async function converge(
  { docker, cluster }: Context,
  name: string,
  options: Docker.ContainerCreateOptions | undefined,
  call: Call,
): Promise<Docker.ContainerInspectInfo | undefined> {
  const digest = sha256(JSON.stringify(options ?? null));
  const found = await findContainer(docker, cluster, name, call);
  if (found?.Config.Labels[DIGEST_LABEL] === digest) return found;
  if (found) await docker.getContainer(found.Id).remove({ force: true, v: true }).catch(tolerate(404));
  if (!options) return undefined;
  const Labels = { ...labelsOf(cluster), [DIGEST_LABEL]: digest };
  return (await docker.createContainer({ ...options, name, Labels })).inspect();
}

export async function faultsOf(
  { docker, cluster }: Pick<Context, "docker" | "cluster">,
  { ports, registryPort }: PublishRequest,
  call: Call,
): Promise<string[]> {
  const proxies = new Set(ports.map(({ protocol }) => (protocol === "udp" ? udpPortsName : portsName)(cluster)));
  const names = [...proxies, ...(registryPort ? [registryName(cluster)] : [])];
  const faults = names.map(async (name) => {
    const status = (await findContainer(docker, cluster, name, call))?.State.Status ?? "gone";
    return status === "running" ? [] : `the container ${name} is ${status === "exited" ? "stopped" : status}`;
  });
  return (await Promise.all(faults)).flat();
}

export async function publish(
  context: Context,
  { ports, registryPort }: PublishRequest,
  call: Call,
): Promise<Published> {
  const { docker, cluster } = context;
  const [tcp, udp] = [ports.filter(({ protocol }) => !protocol), ports.filter(({ protocol }) => protocol)];
  const forPorts = tcp.length > 0 ? await portsOptions(context, tcp) : undefined;
  const forUdp = udp.length > 0 ? await udpPortsOptions(context, udp) : undefined;
  const forRegistry = registryPort ? await registryOptions(context, registryPort) : undefined;
  // Replace both before starting either, since a port may be moving from one to the other.
  const proxy = await converge(context, portsName(cluster), forPorts, call);
  const registry = await converge(context, registryName(cluster), forRegistry, call);
  if (proxy) await runHaproxy(docker, proxy, configOf(context, tcp), call);
  const forwarder = await converge(context, udpPortsName(cluster), forUdp, call);
  if (forwarder) {
    await startAuxiliary(docker, forwarder);
    const hint = "UDP ports need `iptables` in the node image, and NAT in the engine's kernel.";
    await assertStaysUp(docker, forwarder, { code: "bad-image", hint }, call);
  }
  if (!registry) return {};
  await startAuxiliary(docker, registry);
  const hint = `Its image must serve a registry on port ${REGISTRY_PORT}, as ${REGISTRY_IMAGE} does.`;
  await assertStaysUp(docker, registry, { code: "bad-image", hint }, call);
  return { registry: { host: REGISTRY_HOST, port: REGISTRY_PORT } };
}
