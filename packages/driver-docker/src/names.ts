import type { FleetRequest, Machine } from "@quorate/sdk";

export type Cluster = FleetRequest["cluster"];
export type Labels = Readonly<Record<string, string>> | null | undefined;

export const NAME_LABEL = "quorate.cluster";
export const ID_LABEL = "quorate.cluster-id";
export const MACHINE_LABEL = "quorate.machine";
/** A machine's fixed address, which Podman's API does not give while it is stopped. Its volume has it too. */
export const ADDRESS_LABEL = "quorate.address";
export const IPV6_ADDRESS_LABEL = "quorate.ipv6-address";
/** On an auxiliary container: the digest of the options that it was created with. */
export const DIGEST_LABEL = "quorate.digest";
/** On the network: the driver's folder, which identifies the daemon that created the cluster. */
export const FOLDER_LABEL = "quorate.folder";
/** The inotify instances that a machine is expected to use, so that another cluster's preflight can count them. */
export const INOTIFY_LABEL = "quorate.inotify-instances";
/** On a `driver.network` that Quorate made. It has no cluster's id, since several may come to use it. */
export const SHARED_LABEL = "quorate.shared";

/** On an image cache: the node image that it is of. It has no cluster's id. */
export const CACHE_LABEL = "quorate.image-cache";
/** On a machine's volume: the image cache that it has links into. */
export const USES_CACHE_LABEL = "quorate.uses-image-cache";

export const labelsOf = (cluster: Cluster): Record<string, string> => ({
  [NAME_LABEL]: cluster.name,
  [ID_LABEL]: cluster.id,
});

export const owns = (cluster: Cluster, labels: Labels): boolean => labels?.[ID_LABEL] === cluster.id;

export const ownedBy = (cluster: Cluster): { label: string[] } => ({ label: [`${ID_LABEL}=${cluster.id}`] });

export const addressOf = (labels: Labels): string => labels?.[ADDRESS_LABEL] ?? "";

export const addressesOf = (labels: Labels): Pick<Machine, "address" | "ipv6Address"> => ({
  address: addressOf(labels),
  ipv6Address: labels?.[IPV6_ADDRESS_LABEL],
});

export const networkName = (cluster: Cluster): string => `quorate-${cluster.name}`;

/** What the nodes call their local registry. */
export const REGISTRY_HOST = "registry.quorate.internal";
export const REGISTRY_PORT = 5000;

export const balancerName = (cluster: Cluster): string => `${cluster.name}-balancer`;
export const portsName = (cluster: Cluster): string => `${cluster.name}-ports`;
export const udpPortsName = (cluster: Cluster): string => `${cluster.name}-udp-ports`;
export const registryName = (cluster: Cluster): string => `${cluster.name}-registry`;

/** Container names are global on an engine, so a node's name gets the cluster's name as a prefix if it lacks it. */
export const containerName = (cluster: Cluster, machine: string): string =>
  machine.startsWith(`${cluster.name}-`) ? machine : `${cluster.name}-${machine}`;
