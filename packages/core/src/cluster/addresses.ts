import { addressIn, type Endpoint, type FullSpec, LOOPBACK } from "@quorate/sdk";
import { type ClusterRecord, nodesIn } from "./record.ts";

export const ETCD_CLIENT_PORT = 2379;

export const peerUrl = (address: string): string => `https://${address}:2380`;
export const urlOf = ({ host, port }: Endpoint): string => `https://${host}:${port}`;

export const apiServiceAddress = ({ network }: FullSpec): string => addressIn(network.serviceCIDR, 1);

export const dnsServiceAddress = ({ network, kubeadm }: FullSpec): string =>
  kubeadm?.kubeletConfiguration?.clusterDNS?.[0] ?? addressIn(network.serviceCIDR, 10);

/** What the exported kubeconfig dials. */
export function localEndpoint({ access, endpoint, localPort }: ClusterRecord): Endpoint | undefined {
  if (access === undefined) return undefined;
  return access === "direct" ? endpoint : { host: LOOPBACK, port: localPort };
}

/** A line for each node: its block of pod addresses, and the machine that holds it. */
export const routeTable = (record: ClusterRecord, addressOf: (node: string) => string | undefined): string =>
  nodesIn(record)
    .map(({ name, podCIDR }) => `${podCIDR} ${addressOf(name)}\n`)
    .join("");
