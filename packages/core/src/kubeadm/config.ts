import { familiesOf, isMapping, type MachineFile } from "@quorate/sdk/internal";
import { type Addresses, extraSans, nodeAddresses } from "../cluster/addresses.ts";
import type { Member } from "../cluster/quorum.ts";
import type { ClusterRecord, Platform } from "../cluster/record.ts";
import type { ClusterNode } from "../cluster/record-access.ts";
import { required } from "../cluster/record-access.ts";
import { isOn } from "../cluster/security.ts";
import { toYaml } from "../yaml.ts";
import type { Flag, Mapping } from "./differences.ts";
import { metadataFile } from "./node-metadata.ts";
import { CONFIG, CRI_SOCKET, EXTERNAL_ETCD, PATCHES, PKI, SIGNING_CA } from "./paths.ts";
import { securitySettings } from "./security.ts";
import { flags, probePatches, scaledClusterTimeouts, scaledInitTimeouts, scaledKubeletTimeouts } from "./timeouts.ts";

export const API_VERSION = "kubeadm.k8s.io/v1beta4";
export const TOKEN_DESCRIPTION = "Made by kubeadm along with the join rules. Quorate does not use it, and removes it.";

/** For agents. Given a CA certificate with no key, kubeadm assumes an external CA and demands server certificates. */
const NO_CAS = { certificatesDir: "/etc/quorate/no-authorities" };
const UNPATCHED = { patches: { directory: "" } };

/** Merges mappings and concatenates lists. For any other value, the later layer wins. */
export function merge(base: Mapping, ...layers: (Mapping | undefined)[]): Mapping {
  const merged = new Map(Object.entries(base));
  for (const [key, value] of layers.flatMap((layer) => Object.entries(layer ?? {}))) {
    const old = merged.get(key);
    if (isMapping(old) && isMapping(value)) merged.set(key, merge(old, value));
    else if (value !== undefined)
      merged.set(key, Array.isArray(old) && Array.isArray(value) ? [...old, ...value] : value);
  }
  return Object.fromEntries(merged);
}

function clusterConfiguration(record: ClusterRecord): Mapping {
  const { network, kubeadm } = record.spec;
  const { kubernetes, pinned } = required(record, "platform");
  const { host, port } = required(record, "endpoint");
  const endpoints = record.spec.etcd?.external?.endpoints.map((endpoint) => endpoint.replace(/\/$/, ""));
  // `existing` goes into every etcd manifest that kubeadm writes, so none can ever bootstrap a new, empty etcd.
  const local = { imageTag: pinned.etcd, extraArgs: [{ name: "initial-cluster-state", value: "existing" }] };
  const own = {
    apiVersion: API_VERSION,
    kind: "ClusterConfiguration",
    clusterName: record.name,
    kubernetesVersion: kubernetes,
    controlPlaneEndpoint: `${host}:${port}`,
    networking: { podSubnet: network.podCIDR, serviceSubnet: network.serviceCIDR, dnsDomain: network.domain },
    apiServer: { certSANs: extraSans(record) },
    etcd: endpoints ? { external: { endpoints, ...EXTERNAL_ETCD } } : { local },
    dns: { imageTag: pinned.dns },
  };
  // At its default 20 requests a second, the controller manager takes 5 s to start, also after each failover.
  const rate = { "kube-api-qps": "100", "kube-api-burst": "200" };
  const signing = record.authorities?.rotation?.others && { "cluster-signing-cert-file": SIGNING_CA };
  const controllerManager = flags(
    { ...rate, ...signing },
    kubeadm?.clusterConfiguration?.controllerManager,
    /^kube-api-(qps|burst)$/,
  );
  const layers = [securitySettings(record), scaledClusterTimeouts(record.spec), kubeadm?.clusterConfiguration];
  return merge({ ...own, controllerManager }, ...layers);
}

/** A node in a container shares disk, swap and kernel limits with its host, so its kubelet must not manage them. */
function kubeletConfiguration({ isolation, cgroupRoot }: Platform, custom: Mapping | undefined): Mapping {
  const inContainer = {
    imageGCHighThresholdPercent: 100,
    evictionHard: { "nodefs.available": "0%", "nodefs.inodesFree": "0%", "imagefs.available": "0%" },
  };
  return merge(
    {
      apiVersion: "kubelet.config.k8s.io/v1beta1",
      kind: "KubeletConfiguration",
      cgroupDriver: "systemd",
      cgroupRoot,
      failSwapOn: false,
      // From 1.35, a kubelet refuses cgroup v1 without this. It does nothing on v2, so each node may have either.
      failCgroupV1: false,
      authentication: { x509: { clientCAFile: `${PKI}/ca.crt` } },
    },
    isolation === "none" ? undefined : inContainer,
    isolation === "rootless-container" ? { featureGates: { KubeletInUserNamespace: true } } : undefined,
    custom,
  );
}

const proxyConfiguration = ({ isolation }: Platform, custom: Mapping | undefined): Mapping =>
  merge(
    { apiVersion: "kubeproxy.config.k8s.io/v1alpha1", kind: "KubeProxyConfiguration" },
    isolation === "none" ? undefined : { conntrack: { maxPerCore: 0 } },
    isolation === "rootless-container"
      ? { conntrack: { tcpEstablishedTimeout: "0s", tcpCloseWaitTimeout: "0s" } }
      : undefined,
    custom,
  );

const initConfiguration = ({ spec }: ClusterRecord, name: string, machine: Addresses): Mapping => ({
  apiVersion: API_VERSION,
  kind: "InitConfiguration",
  bootstrapTokens: [{ description: TOKEN_DESCRIPTION, ttl: "1m" }],
  localAPIEndpoint: { advertiseAddress: machine.address },
  nodeRegistration: {
    name,
    criSocket: CRI_SOCKET,
    imagePullPolicy: "IfNotPresent",
    kubeletExtraArgs: [{ name: "node-ip", value: nodeAddresses(spec, machine).join() }],
  },
  patches: { directory: PATCHES },
});

/**
 * kubeadm gives etcd and the API server one address, which is IPv4. But the API server must advertise one of the
 * Services' primary family.
 */
function advertised({ spec }: ClusterRecord, { ipv6Address }: Addresses): Mapping | undefined {
  const extraArgs = [{ name: "advertise-address", value: ipv6Address }];
  return familiesOf(spec)[0] === "ipv6" ? { apiServer: { extraArgs } } : undefined;
}

/** Overrides for the InitConfiguration, the ClusterConfiguration and the KubeletConfiguration. */
interface Layers {
  readonly init?: Mapping;
  readonly cluster?: Mapping;
  readonly kubelet?: Mapping;
  /** The result is uploaded for every node to read, so its ClusterConfiguration must name no node's address. */
  readonly isShared?: boolean;
}

function documents(
  record: ClusterRecord,
  node: Pick<ClusterNode, "name" | "role">,
  machine: Addresses,
  layers: Layers,
): string {
  const forAgent = node.role === "agent" ? NO_CAS : undefined;
  const platform = required(record, "platform");
  const custom = { ...record.handBuilt?.kubelet, ...record.spec.kubeadm?.kubeletConfiguration };
  return [
    merge(initConfiguration(record, node.name, machine), scaledInitTimeouts(record.spec), layers.init),
    merge(
      clusterConfiguration(record),
      forAgent,
      layers.isShared ? undefined : advertised(record, machine),
      layers.cluster,
    ),
    kubeletConfiguration(platform, merge(scaledKubeletTimeouts(record.spec), custom, layers.kubelet)),
    proxyConfiguration(platform, record.spec.kubeadm?.kubeProxyConfiguration),
  ]
    .map(toYaml)
    .join("---\n");
}

/** For a dry run: without patches, as the node's may differ, and with the spec's version, as `platform` may lag. */
export const unpatchedConfig = (record: ClusterRecord, node: ClusterNode, machine: Addresses): string =>
  documents(record, node, machine, {
    init: UNPATCHED,
    cluster: { kubernetesVersion: record.spec.kubernetes?.version },
  });

/** Reconstructs a hand-built node's configuration from the ClusterConfiguration that was `uploaded` to the cluster. */
export function handBuiltConfig(
  record: ClusterRecord,
  node: ClusterNode,
  machine: Addresses,
  uploaded: Mapping,
): string {
  const { nodeRegistration: _own, ...init } = initConfiguration(record, node.name, machine);
  return [
    merge(init, UNPATCHED, { nodeRegistration: { name: node.name, criSocket: CRI_SOCKET } }),
    merge(uploaded, node.role === "agent" ? NO_CAS : undefined),
    ...(record.handBuilt ? [record.handBuilt.kubelet] : []),
  ]
    .map(toYaml)
    .join("---\n");
}

/** For the cluster's own objects. `kubeadm join` reads them, and its kubelet must ask the CA for a serving certificate. */
export const clusterWideConfig = (record: ClusterRecord, server: string, machine: Addresses, init?: Mapping): string =>
  documents(record, { name: server, role: "server" }, machine, {
    init,
    isShared: true,
    kubelet: isOn(record, "verifyKubelets") ? { serverTLSBootstrap: true } : undefined,
  });

export function configFiles(
  record: ClusterRecord,
  node: ClusterNode,
  machine: Addresses,
  kubeletExtraArgs: readonly Flag[] = [],
): MachineFile[] {
  const init = { nodeRegistration: { kubeletExtraArgs } };
  return [
    { path: CONFIG, content: documents(record, node, machine, { init }), mode: 0o600 },
    metadataFile(record, node),
    ...Object.entries(probePatches(record.spec)).map(([target, patch]) => ({
      path: `${PATCHES}/${target}+strategic.yaml`,
      content: toYaml(patch),
      mode: 0o644,
    })),
  ];
}

/** A joining member's `initial-cluster` must list exactly etcd's members, including itself and unstarted ones. */
export function etcdJoinConfig(
  record: ClusterRecord,
  node: ClusterNode,
  machine: Addresses,
  members: readonly Member[],
): string {
  const nameOf = (member: Member): string => (member.peerUrl === node.peerUrl ? node.name : member.name || member.id);
  const value = members.map((member) => `${nameOf(member)}=${member.peerUrl}`).join(",");
  // etcd ignores this token. It makes each join attempt a new pod, which skips the last attempt's restart back-off.
  const token = members.find(({ peerUrl }) => peerUrl === node.peerUrl)?.id ?? record.id;
  const extraArgs = [
    { name: "initial-cluster", value },
    { name: "initial-cluster-token", value: `learner-${token}` },
  ];
  return documents(record, node, machine, { cluster: { etcd: { local: { extraArgs } } } });
}
