// Refuses k3s's arguments and paths, and names Quorate's equivalent of each.
import { quote } from "@quorate/sdk/internal";
import { type Path, splitPair, type Translation, untranslatable } from "./translation.ts";

const flagOf = (component: string, value: string): string => {
  const [name, argument] = splitPair(value.replace(/^-+/, ""));
  return `Add {name: ${name}, value: ${argument ? "..." : '"true"'}} to \`kubeadm.clusterConfiguration.${component}.extraArgs\`.`;
};
const use = (key: string) => (): string => `Use \`${key}\`.`;

const EQUIVALENTS: Readonly<Record<string, (value: string) => string>> = {
  disable: (part) =>
    part.includes("coredns")
      ? "Use `kubeadm.clusterConfiguration.dns.disabled`."
      : part.includes("local-storage")
        ? "Remove it, and delete the StorageClass `standard` once the cluster is made."
        : "Remove it: Quorate installs no Traefik, ServiceLB or metrics server.",
  "disable-kube-proxy": use("kubeadm.clusterConfiguration.proxy.disabled"),
  "disable-network-policy": () => "Remove it: Quorate's pod network enforces no policies.",
  "flannel-backend": (backend) =>
    backend === "none" ? "Use `network.cni: none`." : "Remove it, or see `network.tunnel`.",
  "cluster-init": () => "Remove it: every cluster has etcd.",
  "tls-san": use("api.sans"),
  "cluster-cidr": use("network.podCIDR"),
  "service-cidr": use("network.serviceCIDR"),
  "cluster-domain": use("network.domain"),
  "node-label": () => "Use a node's `labels`, or `options.k3s.nodeLabels` in k3d's file.",
  "node-taint": () => "Use a node's `taints`.",
  "node-name": () => "Use a node's `name`.",
  "datastore-endpoint": use("etcd.external"),
  "private-registry": use("registries"),
  "etcd-snapshot-schedule-cron": use("snapshots.every"),
  "service-node-port-range": (range) => flagOf("apiServer", `service-node-port-range=${range}`),
  "kube-apiserver-arg": (flag) => flagOf("apiServer", flag),
  "kube-controller-manager-arg": (flag) => flagOf("controllerManager", flag),
  "kube-scheduler-arg": (flag) => flagOf("scheduler", flag),
  "etcd-arg": (flag) => flagOf("etcd.local", flag),
  "kubelet-arg": use("kubeadm.kubeletConfiguration"),
  "kube-proxy-arg": use("kubeadm.kubeProxyConfiguration"),
};

export function refuseK3sPath(path: string): void {
  if (/^(k3s-|\/(var\/lib|etc)\/rancher\/)/.test(path))
    throw untranslatable(
      `${path} is a k3s path, which Quorate's nodes do not read`,
      "List manifests under `manifests`, and mirrors under `registries`. On kindest/node, volumes are in /var/local-path-provisioner.",
    );
}

/** The error leaves out the argument's value, since it may be a token. */
export function refuseK3sArgument(to: Translation, argument: string, from: Path): void {
  const [name, value] = splitPair(
    argument
      .trim()
      .replace(/^-+/, "")
      .replace(/^([\w-]+)\s+/, "$1="),
  );
  const hint = Object.hasOwn(EQUIVALENTS, name)
    ? EQUIVALENTS[name]?.(value)
    : "Quorate has no equivalent. `quorate schema` lists what can be set.";
  to.refuse(from, `${quote(`--${name}`)} is for k3s, and Quorate's nodes run kubeadm`, hint);
}
