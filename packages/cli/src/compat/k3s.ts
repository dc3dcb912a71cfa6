// Translates k3s's arguments. No error quotes an argument's value, which may be a token.
import { familyOf, quote } from "@quorate/sdk/internal";
import { CLUSTER, type Flag, itemsIn, setFlags, setKubeletFlag, setKubeProxyFlag } from "./kubeadm-flags.ts";
import { nodesFor } from "./node-filters.ts";
import { type NodePath, type Path, splitPair, type Translation, untranslatable } from "./translation.ts";

interface Argument {
  readonly to: Translation;
  readonly value: string;
  readonly nodes: readonly NodePath[];
  readonly from: Path;
}

type Meaning = (argument: Argument) => void;

/** What `--disable` takes, and the add-on that stands for each. */
export const PACKAGED = new Map([
  ["traefik", "ingress"],
  ["servicelb", "loadBalancer"],
  ["metrics-server", "metrics"],
  ["local-storage", "storage"],
]);

function disable({ to, value, from }: Argument): void {
  for (const part of itemsIn(value)) {
    const addon = PACKAGED.get(part);
    if (addon) to.set(["addons", addon], false, from);
    else if (part === "coredns") to.set([...CLUSTER, "dns", "disabled"], true, from);
    else to.note(from, `Quorate installs no ${quote(part)} anyway`);
  }
}

function podNetwork({ to, value, from }: Argument): void {
  if (value === "none") to.set(["network", "cni"], "none", from);
  else if (/^(vxlan|host-gw)$/.test(value)) to.note(from, "the pod network routes between the nodes, with no Flannel");
  else throw untranslatable("the pod network does not encrypt", "Use `none`, and install a network that does.");
}

/** k3s takes the cluster's families from its ranges. */
const ranges =
  (key: string): Meaning =>
  ({ to, value, from }) => {
    const all = itemsIn(value);
    to.set(["network", key], all.join(), from);
    if (all.some((range) => familyOf(range) === "ipv6"))
      to.set(["network", "ipFamily"], all.length > 1 ? "dual" : "ipv6", from);
  };

function flagIn(text: string): Flag {
  const [name, value] = splitPair(text.replace(/^-+/, ""));
  return { name, value: text.includes("=") ? value : "true" };
}

/** A flag may be given again with another value, which the component itself then adds or takes instead. */
const flagOf =
  (...component: string[]): Meaning =>
  ({ to, value, from }) =>
    to.addOnce([...CLUSTER, ...component, "extraArgs"], flagIn(value), from);

const kubeletFlag =
  (name: string): Meaning =>
  ({ to, value, nodes, from }) =>
    setKubeletFlag(to, nodes, { name, value }, from);

/** For a switch, which `=false` turns off. */
const setting =
  (path: Path, set: boolean): Meaning =>
  ({ to, value, from }) =>
    to.set(path, value === "false" ? undefined : set, from);

const needless =
  (why: string): Meaning =>
  ({ to, from }) =>
    to.note(from, `is not needed: ${why}`);

const insteadUse =
  (key: string): Meaning =>
  () => {
    throw untranslatable("is for k3s, and Quorate's nodes run kubeadm", `Use \`${key}\` in a converted file.`);
  };

const MEANINGS = new Map<string, Meaning>(
  Object.entries({
    disable,
    "no-deploy": disable,
    "disable-network-policy": setting(["addons", "networkPolicy"], false),
    "disable-kube-proxy": setting([...CLUSTER, "proxy", "disabled"], true),
    "secrets-encryption": setting(["security", "encryptSecrets"], true),
    "flannel-backend": podNetwork,
    "cluster-cidr": ranges("podCIDR"),
    "service-cidr": ranges("serviceCIDR"),
    "cluster-domain": ({ to, value, from }) => to.set(["network", "domain"], value, from),
    "tls-san": ({ to, value, from }) => {
      for (const name of itemsIn(value)) to.addOnce(["api", "sans"], name, from);
    },
    "node-label": kubeletFlag("node-labels"),
    "node-taint": kubeletFlag("register-with-taints"),
    "node-name": ({ to, value, nodes, from }) => {
      for (const node of nodes) to.set([...node, "name"], value, from);
    },
    "service-node-port-range": ({ to, value, from }) =>
      setFlags(to, ["apiServer"], [{ name: "service-node-port-range", value }], from),
    "kube-apiserver-arg": flagOf("apiServer"),
    "kube-controller-manager-arg": flagOf("controllerManager"),
    "kube-scheduler-arg": flagOf("scheduler"),
    "etcd-arg": flagOf("etcd", "local"),
    "kubelet-arg": ({ to, value, nodes, from }) => setKubeletFlag(to, nodes, flagIn(value), from),
    "kube-proxy-arg": ({ to, value, nodes, from }) => setKubeProxyFlag(to, nodes, flagIn(value), from),
    "cluster-init": needless("every cluster has etcd"),
    "disable-cloud-controller": needless("there is no cloud controller"),
    "disable-helm-controller": needless("there is no Helm controller"),
    token: needless("there is no join token"),
    "write-kubeconfig-mode": needless("`quorate kubeconfig` gives the kubeconfig"),
    "datastore-endpoint": insteadUse("etcd.external"),
    "private-registry": insteadUse("registries"),
    "etcd-snapshot-schedule-cron": insteadUse("snapshots.every"),
    snapshotter: insteadUse("driver.containerdConfigPatches"),
  } satisfies Record<string, Meaning>),
);

export function addK3sArgument(
  to: Translation,
  argument: string,
  filters: readonly string[] | undefined,
  from: Path,
): void {
  const [name, value] = splitPair(
    argument
      .trim()
      .replace(/^-+/, "")
      .replace(/^([\w-]+)\s+/, "$1="),
  );
  const meaning = MEANINGS.get(name);
  if (!meaning)
    throw untranslatable(
      `${argument.trim().startsWith("-") ? quote(`--${name}`) : "this"} is for k3s, and has no equivalent where nodes run kubeadm`,
      "Remove it. `quorate schema` lists what a converted file can set.",
    );
  const { nodes } = nodesFor(to, filters, from);
  if (nodes.length > 0) meaning({ to, value, nodes, from });
}
