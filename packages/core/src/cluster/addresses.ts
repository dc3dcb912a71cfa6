import {
  API_PORT,
  addressIn,
  type Endpoint,
  type FullSpec,
  familiesOf,
  familyOf,
  joinHostPort,
  LOOPBACK,
  type Machine,
  rangesIn,
  splitHostPort,
} from "@quorate/sdk/internal";
import type { ClusterRecord } from "./record.ts";
import { type ClusterNode, nodesIn, serversBehindBalancer } from "./record-access.ts";

export const ETCD_CLIENT_PORT = 2379;
export const ETCD_PEER_PORT = 2380;
export const COMPONENT_PORTS = {
  etcd: ETCD_CLIENT_PORT,
  "kube-apiserver": API_PORT,
  "kube-controller-manager": 10_257,
  "kube-scheduler": 10_259,
  "kube-proxy": 10_256,
  kubelet: 10_250,
} as const;
/** Loopback ports on a host: its own HAProxy, and that HAProxy's health report on the local API server. */
export const LOCAL_BALANCER_PORT = 7443;
export const MONITOR_PORT = 7444;

export const peerUrl = (address: string): string => `https://${address}:${ETCD_PEER_PORT}`;
export const urlOf = ({ host, port }: Endpoint): string => `https://${joinHostPort(host, port)}`;

export type Addresses = Pick<Machine, "address" | "ipv6Address">;

/** Those that Kubernetes knows a node by, the primary one first. etcd and the endpoint always use its `address`. */
export const nodeAddresses = (spec: Pick<FullSpec, "network">, { address, ipv6Address }: Addresses): string[] =>
  familiesOf(spec).flatMap((family) => (family === "ipv4" ? address : (ipv6Address ?? [])));

export const hasIpv6 = (spec: Pick<FullSpec, "network">): boolean => familiesOf(spec).includes("ipv6");

/** Kubernetes' own Services have only the primary family. */
const serviceAddress = ({ network }: Pick<FullSpec, "network">, offset: number): string =>
  addressIn(rangesIn(network.serviceCIDR)[0] ?? "", offset);

export const apiServiceAddress = (spec: Pick<FullSpec, "network">): string => serviceAddress(spec, 1);

/** The names and the address by which pods reach the API. */
export const apiServiceSans = (spec: Pick<FullSpec, "network">): string[] => [
  ...["", ".default", ".default.svc", `.default.svc.${spec.network.domain}`].map((rest) => `kubernetes${rest}`),
  apiServiceAddress(spec),
];

export const dnsServiceAddress = ({ network, kubeadm }: FullSpec): string =>
  kubeadm?.kubeletConfiguration?.clusterDNS?.[0] ?? serviceAddress({ network }, 10);

/** The API's address in the exported kubeconfig. */
export function localEndpoint({ access, endpoint, localPort }: ClusterRecord): Endpoint | undefined {
  if (access === undefined) return undefined;
  return access === "direct" ? endpoint : { host: LOOPBACK, port: localPort };
}

/** A line for each block of pod addresses: the block, and its machine. For IPv6, that machine's end of the tunnel follows. */
export const routeTable = (record: ClusterRecord, machineOf: (node: string) => Addresses | undefined): string =>
  nodesIn(record)
    .flatMap(({ name, podCIDR }) => {
      const { address, ipv6Address } = machineOf(name) ?? {};
      const machine = { ipv4: address, ipv6: `${ipv6Address} ${address}` };
      return rangesIn(podCIDR).map((block) => `${block} ${machine[familyOf(block)]}\n`);
    })
    .join("");

/** What serves the API: the user's `user` balancer, keepalived's `vip`, the `driver`, or a `local` HAProxy. */
export function endpointKind({ spec: { api }, exposed }: ClusterRecord): "user" | "vip" | "driver" | "local" {
  if (api?.endpoint) return "user";
  return api?.vip ? "vip" : exposed ? "driver" : "local";
}

/** Returns `undefined` if the driver chooses the endpoint. */
export function wantedEndpoint(record: ClusterRecord): Endpoint | undefined {
  const { endpoint, vip } = record.spec.api ?? {};
  if (endpoint) return splitHostPort(endpoint);
  if (vip) return { host: vip, port: API_PORT };
  return record.exposed ? undefined : { host: LOOPBACK, port: LOCAL_BALANCER_PORT };
}

/** The endpoint that the nodes have yet to move to, if there is one. */
export function nextEndpoint(record: ClusterRecord): Endpoint | undefined {
  const wanted = wantedEndpoint(record);
  return wanted && record.endpoint && urlOf(wanted) !== urlOf(record.endpoint) ? wanted : undefined;
}

/** A name that is in every API server certificate that kubeadm issues. */
export const API_NAME = "kubernetes";

/** The API server's SANs in addition to kubeadm's defaults. */
export const extraSans = (record: ClusterRecord): string[] => [
  ...new Set([
    "localhost",
    LOOPBACK,
    ...(record.spec.api?.sans ?? []),
    ...[record.formerHost, nextEndpoint(record)?.host].filter((host) => host !== undefined),
  ]),
];

export const hasOwnBalancer = (record: ClusterRecord, { role }: ClusterNode): boolean =>
  endpointKind(record) === "local" || (endpointKind(record) === "vip" && role === "server");

/** The inputs to a host's balancer configuration. The `balancer` mark holds their digest. */
export const balancerTargets = (record: ClusterRecord, addressOf: (node: string) => string | undefined): string =>
  record.spec.api?.vip ??
  serversBehindBalancer(record)
    .map(({ name }) => `${name} ${addressOf(name)}`)
    .join();
