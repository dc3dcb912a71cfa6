import { type Call, type FleetRequest, failure, Turns, unknownOutcome } from "@quorate/sdk";
import type Docker from "dockerode";
import { tolerate } from "./engine.ts";
import { type Cluster, networkName, owns } from "./names.ts";
import { ipv6Beside } from "./network.ts";

/** Finds the cluster's container of that name. Throws if the name belongs to a container of someone else's. */
export async function findContainer(
  docker: Docker,
  cluster: Cluster,
  name: string,
  { signal }: Call,
): Promise<Docker.ContainerInspectInfo | undefined> {
  const found = await docker.getContainer(name).inspect({ abortSignal: signal }).catch(tolerate(404));
  if (!found || owns(cluster, found.Config.Labels)) return found;
  throw failure("name-taken", `The container ${name} is not this cluster's`, "Rename or remove it.");
}

/** The cluster's network, once it exists. */
export interface Place extends Pick<FleetRequest, "cluster" | "families"> {
  readonly subnet: string;
}

export const ipv6At = ({ families, subnet }: Place, address: string): string | undefined =>
  families?.includes("ipv6") ? ipv6Beside(subnet, address) : undefined;

/** The options that all of a cluster's containers share: fixed addresses, and a log that the driver can read. */
export function attached(place: Place, address: string, host: Docker.HostConfig): Docker.ContainerCreateOptions {
  const { cluster } = place;
  const IPAMConfig = { IPv4Address: address, IPv6Address: ipv6At(place, address) };
  return {
    HostConfig: {
      NetworkMode: networkName(cluster),
      RestartPolicy: { Name: "unless-stopped" },
      LogConfig: { Type: "json-file", Config: { "max-size": "10m" } },
      ...host,
    },
    NetworkingConfig: { EndpointsConfig: { [networkName(cluster)]: { IPAMConfig } } },
  };
}

/** A container refers to its network by id, which changes when the network is pruned and created again. */
async function reattach(
  docker: Docker,
  { Id, HostConfig, NetworkSettings }: Docker.ContainerInspectInfo,
): Promise<void> {
  const name = HostConfig.NetworkMode ?? "";
  const { NetworkID, IPAMConfig } = NetworkSettings.Networks[name] ?? {};
  const network = docker.getNetwork(name);
  if (!NetworkID || NetworkID === name || NetworkID === (await network.inspect()).Id) return;
  await network.connect({ Container: Id, EndpointConfig: { IPAMConfig } });
}

/** Machines that start together each start the auxiliary containers, and Docker refuses to attach one twice. */
const starts = new Turns();

export async function ensureRunning(docker: Docker, found: Docker.ContainerInspectInfo): Promise<void> {
  const { Id, State } = found;
  if (State.Status === "removing") throw unknownOutcome("docker-error", "The container is being removed");
  const container = docker.getContainer(Id);
  if (State.Paused) return container.unpause();
  if (State.Running) return;
  await starts.take(Id, undefined, async () => {
    await reattach(docker, await container.inspect());
    await container.start().catch(tolerate(304));
  });
}
