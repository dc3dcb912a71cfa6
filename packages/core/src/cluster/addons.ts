// The built-in add-ons: which a cluster should have, which it has, and by what objects each is known.
import { ADDON_NAMES, type AddonName, DEFAULT_STORAGE_CLASS, type FullSpec, familiesOf } from "@quorate/sdk/internal";
import { digestOf } from "./digests.ts";
import type { ClusterRecord } from "./record.ts";
import { nodesIn } from "./record-access.ts";

/** On every object of an add-on, with its name. Quorate removes no object without it. */
export const ADDON_LABEL = "quorate/addon";

/** Stored in place of a digest from the first change to an add-on's objects until they work, or are gone. */
export const CHANGING = "changing";

interface Outline {
  /** What it gives, as a plan and a status say it. */
  readonly gives: string;
  readonly lostWithout: string;
  readonly namespace: string;
  readonly workloads: readonly `${"daemonsets" | "deployments"}/${string}`[];
  /** Its Deployment has a pod to spare, so that it works while one is on a lost node. */
  readonly hasSpare?: boolean;
  /** The API paths of the objects through which users have it. Another installation of its kind has them too. */
  offers?(spec: FullSpec): readonly string[];
}

export const STORAGE_CLASSES = "/apis/storage.k8s.io/v1/storageclasses";

export const storageClassOf = ({ addons }: FullSpec): string =>
  (typeof addons?.storage === "object" && addons.storage.className) || DEFAULT_STORAGE_CLASS;

export const OUTLINES: Readonly<Record<AddonName, Outline>> = {
  networkPolicy: {
    gives: "the firewall for NetworkPolicies",
    lostWithout: "NetworkPolicies are no longer enforced",
    namespace: "quorate-network-policy",
    workloads: ["daemonsets/kube-router"],
  },
  storage: {
    gives: "the default StorageClass",
    lostWithout: "New claims get no volume. Those that have one keep it, with its data",
    namespace: "quorate-storage",
    workloads: ["deployments/local-path-provisioner"],
    offers: (spec) => [`${STORAGE_CLASSES}/${storageClassOf(spec)}`],
  },
  loadBalancer: {
    gives: "the load balancer for Services",
    lostWithout: "LoadBalancer Services lose their addresses, and MetalLB's settings are deleted",
    namespace: "quorate-load-balancer",
    workloads: ["deployments/controller", "daemonsets/speaker"],
    offers: () => [
      "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/ipaddresspools.metallb.io",
      "/apis/metallb.io/v1beta1/namespaces/quorate-load-balancer/ipaddresspools/default",
    ],
  },
  ingress: {
    gives: "the ingress controller",
    lostWithout: "Ingresses stop answering",
    namespace: "quorate-ingress",
    workloads: ["daemonsets/traefik"],
    offers: () => ["/apis/networking.k8s.io/v1/ingressclasses/traefik"],
  },
  metrics: {
    gives: "the metrics server",
    lostWithout: "Autoscalers and `kubectl top` get no metrics",
    namespace: "quorate-metrics",
    workloads: ["deployments/metrics-server"],
    hasSpare: true,
    offers: () => ["/apis/apiregistration.k8s.io/v1/apiservices/v1beta1.metrics.k8s.io"],
  },
  controlPlaneMetrics: {
    gives: "the relay for the control plane's metrics",
    lostWithout: "Prometheus can no longer scrape etcd, the scheduler and the controller manager",
    namespace: "quorate-control-plane-metrics",
    workloads: ["daemonsets/control-plane"],
  },
};

/** As kubectl names the object at an API path. */
export const nameIn = (path: string): string => path.split("/").slice(-2).join("/");

export const wantedAddons = ({ addons }: FullSpec): AddonName[] => ADDON_NAMES.filter((name) => addons?.[name]);

/** Those that have objects in the cluster, or may have. */
export const presentAddons = ({ addons }: ClusterRecord): AddonName[] => ADDON_NAMES.filter((name) => addons?.[name]);

export const defaultAddons = ({ network }: FullSpec): AddonName[] =>
  network.cni === "none" ? ["storage"] : ["networkPolicy", "storage"];

/** They are stored, and not assumed, so that an older cluster gets none unasked. */
export const withAddons = (spec: FullSpec, defaults: readonly AddonName[]): FullSpec => ({
  ...spec,
  addons: { ...Object.fromEntries(defaults.map((name) => [name, true])), ...spec.addons },
});

/** Losses for the user to confirm. */
export const addonsLost = (record: ClusterRecord, { addons }: FullSpec): string[] =>
  presentAddons(record).flatMap((name) => (addons?.[name] ? [] : OUTLINES[name].lostWithout));

const staying = (record: ClusterRecord) => nodesIn(record).filter(({ leaving }) => !leaving);

/** While an aggregated API is down, no namespace can be deleted, so its server has a spare where there is room. */
export const metricsReplicas = (record: ClusterRecord): number => Math.min(2, staying(record).length);

/** Without a load balancer, each Ingress shows `api.vip` as its address, or else this server's. */
export const ingressServer = (record: ClusterRecord): string =>
  staying(record).find(({ role }) => role === "server")?.name ?? record.seed;

/**
 * An add-on is applied whenever this changes. It leaves out Quorate's own manifests and images, so a later Quorate
 * changes a running add-on only at the end of the cluster's next upgrade.
 */
export function addonDigest(record: ClusterRecord, name: AddonName): string {
  const { addons, api, kubernetes, kubeadm } = record.spec;
  const inputs: Record<AddonName, unknown> = {
    networkPolicy: [
      record.endpoint,
      kubeadm?.clusterConfiguration?.apiServer?.extraArgs?.filter(isNodePortRange),
      kubeProxyTools(record.spec),
    ],
    storage: [],
    loadBalancer: record.endpoint,
    ingress: addons?.loadBalancer ? [] : (api?.vip ?? ingressServer(record)),
    metrics: metricsReplicas(record),
    controlPlaneMetrics: [],
  };
  return digestOf(addons?.[name], record.roll?.from ?? kubernetes?.version, inputs[name]);
}

/** What kube-proxy writes its rules with, where it runs in its default mode. */
export function kubeProxyTools({ network, kubeadm }: FullSpec): string[] {
  const mode = kubeadm?.kubeProxyConfiguration?.mode || "iptables";
  if (mode !== "iptables" || kubeadm?.clusterConfiguration?.proxy?.disabled) return [];
  return familiesOf({ network }).map((family) => (family === "ipv4" ? "iptables" : "ip6tables"));
}

export const isNodePortRange = ({ name }: { name: string }): boolean => name === "service-node-port-range";
