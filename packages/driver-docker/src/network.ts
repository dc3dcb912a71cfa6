import { networkInterfaces } from "node:os";
import { addressIn, blocksOf, failure, overlaps, sizeOf } from "@quorate/sdk";
import type Docker from "dockerode";
import { engineSaid, statusOf, tolerate } from "./engine.ts";
import { ADDRESS_LABEL, addressOf, type Cluster, FOLDER_LABEL, labelsOf, networkName, owns } from "./names.ts";

export const DEFAULT_PREFIX = 24;
/** The end of Docker's default pool comes first, since the user's other networks are least likely to use it. */
const POOLS = ["172.29.0.0/16", "172.28.0.0/16", "10.213.0.0/16", "192.168.128.0/18"];
/** Made up, within the range that RFC 4193 gives to private networks. */
const UNIQUE_LOCAL = "fd51:7c3e";
const FIRST_MACHINE = 10;
/** Docker assigns only the last addresses to other containers, so that none takes a stopped machine's address. */
const DYNAMIC_PREFIX = 28;
const DYNAMIC_ADDRESSES = 2 ** (32 - DYNAMIC_PREFIX);
const MTU_OPTION = "com.docker.network.driver.mtu";

export const balancerAddress = (subnet: string): string => addressIn(subnet, 2);
export const portsAddress = (subnet: string): string => addressIn(subnet, 3);
export const registryAddress = (subnet: string): string => addressIn(subnet, 4);
export const udpPortsAddress = (subnet: string): string => addressIn(subnet, 5);
export const machineAddress = (subnet: string, slot: number): string => addressIn(subnet, FIRST_MACHINE + slot);
export const lastSlot = (prefix: number): number => 2 ** (32 - prefix) - DYNAMIC_ADDRESSES - FIRST_MACHINE - 1;

/** A network's IPv6 range is made of its IPv4 one, so it needs no record, and is as unique on the engine. */
function ipv6Subnet(subnet: string): string {
  const hex = Buffer.from(addressIn(subnet, 0).split(".").map(Number)).toString("hex");
  return `${UNIQUE_LOCAL}:${hex.slice(0, 4)}:${hex.slice(4)}::/64`;
}

/** The IPv6 address of the container with this IPv4 address, which is its last 32 bits. */
export const ipv6Beside = (subnet: string, address: string): string =>
  addressIn(ipv6Subnet(subnet), Buffer.from(address.split(".").map(Number)).readUInt32BE());

/** Docker's settings for each of the network's ranges. */
function rangesOf(subnet: string, ipv6: boolean): { Subnet: string; IPRange: string; Gateway: string }[] {
  const [gateway, dynamic] = [addressIn(subnet, 1), addressIn(subnet, sizeOf(subnet) - DYNAMIC_ADDRESSES)];
  const second = {
    Subnet: `${addressIn(ipv6Subnet(subnet), 0)}/64`,
    IPRange: `${ipv6Beside(subnet, dynamic)}/${96 + DYNAMIC_PREFIX}`,
    Gateway: ipv6Beside(subnet, gateway),
  };
  return [{ Subnet: subnet, IPRange: `${dynamic}/${DYNAMIC_PREFIX}`, Gateway: gateway }, ...(ipv6 ? [second] : [])];
}

export const subnetsOf = (network: Docker.NetworkInspectInfo): string[] =>
  (network.IPAM?.Config ?? []).flatMap(({ Subnet }) => (Subnet && !Subnet.includes(":") ? [Subnet] : []));

export function* freeSubnets(taken: readonly string[]): Generator<string> {
  for (const pool of POOLS) {
    for (const subnet of blocksOf(pool, DEFAULT_PREFIX))
      if (!taken.some((range) => overlaps(range, subnet))) yield subnet;
  }
}

const localRanges = (): string[] =>
  Object.values(networkInterfaces()).flatMap((addresses = []) =>
    addresses.flatMap(({ family, cidr }) => (family === "IPv4" && cidr ? [cidr] : [])),
  );

/** The default-sized subnet that contains the address, for a cluster that has no `driver.subnet`. */
export const subnetAround = (address: string): string => address.replace(/\d+$/, `0/${DEFAULT_PREFIX}`);

/** The subnets that other clusters' machines still need, even if their networks have been pruned. */
async function subnetsOfVolumes(docker: Docker): Promise<string[]> {
  const { Volumes } = await docker.listVolumes({ filters: { label: [ADDRESS_LABEL] } });
  return (Volumes ?? []).map(({ Labels }) => subnetAround(addressOf(Labels)));
}

/** A new network gets the MTU of the engine's default bridge. */
export async function bridgeOptions(docker: Docker): Promise<Record<string, string>> {
  const mtu = (await docker.getNetwork("bridge").inspect().catch(tolerate(404)))?.Options?.[MTU_OPTION];
  return mtu ? { [MTU_OPTION]: mtu } : {};
}

interface NetworkRequest {
  readonly cluster: Cluster;
  readonly folder: string;
  readonly subnet: string | undefined;
  readonly ipv6: boolean;
  /** The subnet that the machines had before, if the network has been removed since. */
  formerSubnet(): Promise<string | undefined>;
  /** Asked only when a subnet has to be chosen. */
  rangesToAvoid(): Promise<readonly string[]>;
}

/** Creates the cluster's network if it does not exist, and returns its subnet. */
export async function ensureNetwork(
  docker: Docker,
  { cluster, folder, subnet, ipv6, formerSubnet, rangesToAvoid }: NetworkRequest,
): Promise<string> {
  const networks = await docker.listNetworks();
  const [existing] = networks.filter((network) => owns(cluster, network.Labels)).flatMap(subnetsOf);
  if (existing) return existing;

  const Options = await bridgeOptions(docker);
  const former = await formerSubnet();
  const fixed = former ?? subnet;
  const candidates = fixed
    ? [fixed]
    : freeSubnets([
        ...networks.flatMap(subnetsOf),
        ...localRanges(),
        ...(await subnetsOfVolumes(docker)),
        ...(await rangesToAvoid()),
      ]);
  for (const candidate of candidates) {
    try {
      await docker.createNetwork({
        Name: networkName(cluster),
        Driver: "bridge",
        CheckDuplicate: true,
        // Also said when false, since some engines make new networks dual-stack, with addresses that change at a restart.
        EnableIPv6: ipv6,
        Labels: { ...labelsOf(cluster), [FOLDER_LABEL]: folder },
        Options,
        IPAM: { Driver: "default", Config: rangesOf(candidate, ipv6) },
      });
      return candidate;
    } catch (error) {
      // Another cluster, made at the same moment, took it first.
      if (!statusOf(error) || !/overlap/i.test(engineSaid(error))) throw error;
    }
  }
  if (former)
    throw failure(
      "no-subnet",
      `The network ${networkName(cluster)} was removed, and another has taken its range ${former}`,
      "The nodes need their addresses. Find that network with `docker network inspect`, and remove it.",
    );
  const where = subnet ? `${subnet} is` : `Every /${DEFAULT_PREFIX} of ${POOLS.join(", ")} is`;
  throw failure("no-subnet", `${where} in use`, "Name a free range in `driver.subnet`.");
}
