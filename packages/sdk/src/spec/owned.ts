/** Maps each setting that Quorate decides to the cluster file's key that controls it, or to null if none does. */
export type Owners = Readonly<Record<string, string | null>>;

export const OWNED_KUBEADM_KEYS: Owners = {
  controlPlaneEndpoint: "api.endpoint",
  certSANs: "api.sans",
  kubernetesVersion: "kubernetes.version",
  clusterName: "name",
  networking: "network",
  podSubnet: "network.podCIDR",
  serviceSubnet: "network.serviceCIDR",
  dnsDomain: "network.domain",
  clusterDomain: "network.domain",
  registerWithTaints: "servers[].taints",
  external: "etcd.external",
  certificatesDir: null,
  staticPodPath: null,
  registerNode: null,
  rotateCertificates: null,
  containerRuntimeEndpoint: null,
};

export const OWNED_FLAGS = {
  apiServer: {
    "service-cluster-ip-range": "network.serviceCIDR",
    "advertise-address": null,
    "bind-address": null,
    "secure-port": null,
    "etcd-servers": null,
    "tls-cert-file": "api.sans",
    "tls-private-key-file": "api.sans",
  },
  controllerManager: {
    "cluster-cidr": "network.podCIDR",
    "service-cluster-ip-range": "network.serviceCIDR",
    "allocate-node-cidrs": null,
    "node-cidr-mask-size": null,
    "node-cidr-mask-size-ipv4": null,
    "node-cidr-mask-size-ipv6": null,
    "secure-port": null,
  },
  scheduler: { "secure-port": null },
  etcd: {
    name: "servers",
    "initial-cluster": "servers",
    "initial-cluster-state": "servers",
    "initial-cluster-token": "servers",
    "initial-advertise-peer-urls": "servers",
    "advertise-client-urls": "servers",
    "listen-peer-urls": "servers",
    "listen-client-urls": "servers",
    "listen-client-http-urls": null,
    "force-new-cluster": null,
    "strict-reconfig-check": null,
    "enable-grpc-gateway": null,
    "config-file": null,
    discovery: null,
    "discovery-srv": null,
    "wal-dir": null,
    "data-dir": "kubeadm.clusterConfiguration.etcd.local.dataDir",
  },
} satisfies Record<string, Owners>;

export function ownedHint(owners: Owners, key: string): string | undefined {
  if (!Object.hasOwn(owners, key)) return undefined;
  return owners[key]
    ? `Quorate sets it from \`${owners[key]}\`: use that key instead.`
    : "Quorate sets it itself: remove it.";
}
