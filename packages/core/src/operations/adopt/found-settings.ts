// Reads the settings of a hand-built cluster, and turns them into cluster file keys.
import {
  type Call,
  type ClusterConfiguration,
  clusterConfiguration,
  DEFAULT_NETWORK,
  DEFAULT_VALIDITY,
  describeIssues,
  type FullSpec,
  isMapping,
  kubernetesVersion,
  LOOPBACK,
  millisecondsIn,
  type Spec,
  splitHostPort,
  yamlFault,
} from "@quorate/sdk/internal";
import { parseDocument } from "yaml";
import { CONFIG_MAPS, ifNotFound, type KubeClient, listAll } from "../../clients/kube/client.ts";
import { listNodes } from "../../clients/kube/nodes.ts";
import { COREDNS, imageOf, KUBE_PROXY } from "../../clients/kube/workloads.ts";
import { apiServiceSans } from "../../cluster/addresses.ts";
import { canonicalForm, digestOf } from "../../cluster/digests.ts";
import type { Mapping } from "../../kubeadm/differences.ts";
import type { Session } from "../../session/session.ts";
import { cannotAdopt, type DiscoveredNode } from "./discovered-node.ts";
import { configurationOn } from "./manifest-edits.ts";

/** kubeadm's ClusterConfiguration, including the keys that a cluster file may not set. */
interface Uploaded extends ClusterConfiguration {
  readonly kubernetesVersion: string;
  readonly controlPlaneEndpoint?: string;
  readonly networking?: { podSubnet?: string; serviceSubnet?: string; dnsDomain?: string };
  readonly apiServer?: ClusterConfiguration["apiServer"] & { certSANs?: string[] };
  readonly etcd?: ClusterConfiguration["etcd"] & { external?: { endpoints: string[] } };
}

interface Found {
  readonly spec: Pick<FullSpec, "network" | "kubernetes" | "kubeadm" | "api" | "etcd">;
  readonly endpoint: string | undefined;
  readonly kubelet: Mapping;
}

async function uploaded(kube: KubeClient, name: string, key: string, signal: AbortSignal): Promise<Mapping> {
  const path = `${CONFIG_MAPS}/${name}`;
  const text = (await kube.get<{ data?: Record<string, string> }>(path, signal).catch(ifNotFound))?.data?.[key];
  const parsed = parseDocument(text ?? "", { version: "1.1" });
  const [error] = parsed.errors;
  if (error)
    throw cannotAdopt(`In the ConfigMap ${name}, on line ${error.linePos?.[0].line}, ${yamlFault(error).message}`);
  const document: unknown = parsed.toJS();
  if (isMapping(document)) return document;
  throw cannotAdopt(`The cluster has no ConfigMap ${name}`, "Only a cluster that kubeadm has made can be adopted.");
}

/** False only if every Node reports no network, and no DaemonSet mounts /etc/cni to install one. */
export async function hasPodNetwork(kube: KubeClient, signal: AbortSignal): Promise<boolean> {
  const nodes = await listNodes(kube, signal);
  if ([...nodes.values()].some(({ condition }) => condition !== "no-network")) return true;
  type DaemonSet = { spec: { template: { spec: { volumes?: { hostPath?: { path: string } }[] } } } };
  for await (const { spec } of listAll<DaemonSet>(kube, "/apis/apps/v1/daemonsets", signal))
    if (spec.template.spec.volumes?.some(({ hostPath }) => hostPath?.path.startsWith("/etc/cni"))) return true;
  return false;
}

/** The user's own settings: without the keys that Quorate owns, and without kubeadm's defaults. */
export function customIn(config: Uploaded): ClusterConfiguration | undefined {
  const { certSANs: _sans, ...apiServer } = config.apiServer ?? {};
  const unless = <T>(value: T, usual: T): T | undefined => (value === usual ? undefined : value);
  const period = (value: string | undefined, usual: string): string | undefined =>
    millisecondsIn(value ?? usual) === millisecondsIn(usual) ? undefined : value;
  const local = config.etcd?.local;
  const custom = canonicalForm({
    apiServer,
    controllerManager: config.controllerManager,
    scheduler: config.scheduler,
    etcd: { local: { ...local, dataDir: unless(local?.dataDir, "/var/lib/etcd") } },
    dns: config.dns,
    proxy: config.proxy,
    featureGates: config.featureGates,
    imageRepository: unless(config.imageRepository, "registry.k8s.io"),
    encryptionAlgorithm: unless(config.encryptionAlgorithm, "RSA-2048"),
    certificateValidityPeriod: period(config.certificateValidityPeriod, DEFAULT_VALIDITY.leaf),
    caCertificateValidityPeriod: period(config.caCertificateValidityPeriod, DEFAULT_VALIDITY.authority),
  });
  const parsed = clusterConfiguration.optional().safeParse(custom);
  if (parsed.success) return parsed.data;
  throw cannotAdopt(
    `The ConfigMap kubeadm-config has settings that Quorate cannot keep: ${describeIssues(parsed.error.issues)}`,
    "If the cluster can do without them, remove them from the ConfigMap, and run `quorate adopt` again.",
  );
}

/** The API servers' SANs, except those that kubeadm adds by default. */
function sansOf(config: Uploaded, network: FullSpec["network"], servers: readonly DiscoveredNode[]): string[] {
  const usual = new Set([
    ...["localhost", LOOPBACK, ...apiServiceSans({ network })],
    splitHostPort(config.controlPlaneEndpoint ?? "").host,
    ...servers.flatMap(({ nodeName, serves }) => [nodeName, serves?.address]),
  ]);
  const all = [...(config.apiServer?.certSANs ?? []), ...servers.flatMap(({ serves }) => serves?.sans ?? [])];
  return [...new Set(all)].filter((san) => !usual.has(san));
}

function etcdOf({ etcd }: Uploaded, file: Spec): FullSpec["etcd"] {
  if (!etcd?.external) return undefined;
  if (file.etcd?.external) return { external: { ...file.etcd.external, endpoints: etcd.external.endpoints } };
  throw cannotAdopt(
    "The cluster has an external etcd",
    "Name it in the file's `etcd.external`, with a client certificate.",
  );
}

/** `file` fills in what the cluster leaves open. */
export async function findSettings(
  session: Session,
  file: Spec,
  servers: readonly DiscoveredNode[],
  call: Call,
): Promise<Found> {
  const [kube, { signal }] = [session.kube(servers[0]?.machine.name ?? ""), call];
  const config = (await uploaded(kube, "kubeadm-config", "ClusterConfiguration", signal)) as unknown as Uploaded;
  const version = kubernetesVersion.safeParse(config.kubernetesVersion);
  if (!version.success)
    throw cannotAdopt(`The cluster's version cannot be adopted: ${version.error.issues[0]?.message}`);
  const { podSubnet, serviceSubnet, dnsDomain } = config.networking ?? {};
  if (`${podSubnet}${serviceSubnet}`.includes(":"))
    throw cannotAdopt("The cluster has IPv6, and one that was built by hand can be adopted only with IPv4");
  if ((file.network?.ipFamily ?? "ipv4") !== "ipv4")
    throw cannotAdopt("The cluster has only IPv4", "Leave `network.ipFamily` out of the file.");
  const network = {
    ...DEFAULT_NETWORK,
    cni: (await hasPodNetwork(kube, signal)) ? ("none" as const) : DEFAULT_NETWORK.cni,
    ...file.network,
    ipFamily: undefined,
    ...(podSubnet && { podCIDR: podSubnet }),
    serviceCIDR: serviceSubnet ?? DEFAULT_NETWORK.serviceCIDR,
    domain: dnsDomain ?? DEFAULT_NETWORK.domain,
  };
  const lacks = async (path: string) => ((await imageOf(kube, path, signal)) ? {} : { disabled: true });
  const dns = { ...config.dns, ...(await lacks(COREDNS)) };
  const proxy = { ...config.proxy, ...(await lacks(KUBE_PROXY)) };
  const [custom, ...others] = await Promise.all(
    servers.map(async (server) => customIn({ ...(await configurationOn(session, server, config, call)), dns, proxy })),
  );
  const odd = others.findIndex((other) => digestOf(other) !== digestOf(custom));
  if (odd >= 0)
    throw cannotAdopt(
      `The manifests of ${servers[0]?.machine.name} and ${servers[odd + 1]?.machine.name} were edited in different ways`,
      "Give both the same flags and mounts, since Quorate configures all servers alike.",
    );
  const { host, port } = splitHostPort(config.controlPlaneEndpoint ?? "");
  const endpoint = host ? `${host}:${port}` : undefined;
  const api = canonicalForm({ endpoint, sans: sansOf(config, network, servers) }) as FullSpec["api"];
  return {
    spec: {
      network,
      kubernetes: { version: version.data },
      kubeadm: custom && { clusterConfiguration: custom },
      api,
      etcd: etcdOf(config, file),
    },
    endpoint,
    kubelet: await uploaded(kube, "kubelet-config", "kubelet", signal),
  };
}
