// Translates kind's `kubeadmConfigPatches` to Quorate's keys.
import { clipped, isMapping, quote } from "@quorate/sdk/internal";
import { mappingsIn } from "./fields.ts";
import { type Mapping, type NodePath, type Path, splitPair, type Translation, untranslatable } from "./translation.ts";

export const CLUSTER = ["kubeadm", "clusterConfiguration"];
export const KUBELET = ["kubeadm", "kubeletConfiguration"];
export const KUBE_PROXY = ["kubeadm", "kubeProxyConfiguration"];

type Flag = { readonly name: string; readonly value: unknown };

/** kubeadm's v1beta3 has a mapping, and v1beta4 a list. */
function flagsIn(flags: unknown): Flag[] {
  if (isMapping(flags)) return Object.entries(flags).map(([name, value]) => ({ name, value }));
  if (Array.isArray(flags) && flags.every(isMapping)) return flags as Flag[];
  throw untranslatable("its flags must be a mapping, or a list of {name: ..., value: ...}");
}

/** A later flag takes the place of an earlier one, and `null` removes it. */
export function setFlags(to: Translation, component: Path, flags: readonly Flag[], from: Path): void {
  const path = [...CLUSTER, ...component, "extraArgs"];
  const kept = ((to.get(path) ?? []) as Flag[]).filter(({ name }) => !flags.some((flag) => flag.name === name));
  to.set(path, [...kept, ...flags.filter(({ value }) => value !== null)], from);
}

/** The keys of ClusterConfiguration that have their own place in a cluster file. */
const MOVED = new Map([
  ["apiServer.certSANs", ["api", "sans"]],
  ["networking.podSubnet", ["network", "podCIDR"]],
  ["networking.serviceSubnet", ["network", "serviceCIDR"]],
  ["networking.dnsDomain", ["network", "domain"]],
  ["kubernetesVersion", ["kubernetes", "version"]],
]);

function patchCluster(to: Translation, patch: Mapping, from: Path, above: readonly string[] = []): void {
  for (const [key, value] of Object.entries(patch)) {
    const moved = MOVED.get([...above, key].join("."));
    if (moved) to.set(moved, value ?? undefined, from);
    else if (key === "extraArgs") setFlags(to, above, flagsIn(value ?? []), from);
    else if (isMapping(value)) patchCluster(to, value, from, [...above, key]);
    else to.merge([...CLUSTER, ...above], { [key]: value }, from);
  }
}

function setKubeletFlag(to: Translation, node: NodePath, { name, value }: Flag, from: Path): void {
  const items = String(value ?? "")
    .split(",")
    .filter(Boolean);
  if (name === "node-labels")
    for (const [key, label] of items.map(splitPair)) to.set([...node, "labels", key], label, from);
  else if (name === "register-with-taints") for (const taint of items) to.add([...node, "taints"], taint, from);
  else
    throw untranslatable(
      `the kubelet's flag ${quote(name)} cannot be set`,
      "Patch KubeletConfiguration instead, which applies to every node.",
    );
}

function patchNode(
  to: Translation,
  node: NodePath,
  { nodeRegistration, skipPhases, ...others }: Mapping,
  from: Path,
): void {
  const { kubeletExtraArgs, name, taints, ...more } = isMapping(nodeRegistration) ? nodeRegistration : {};
  const [other] = Object.keys({ ...others, ...more });
  if (other)
    throw untranslatable(
      `${quote(other)} cannot be set, since Quorate runs kubeadm's phases itself`,
      "A node takes a name, labels and taints.",
    );
  to.set([...node, "name"], name ?? undefined, from);
  to.set([...node, "taints"], structuredClone(taints) ?? undefined, from);
  for (const flag of flagsIn(kubeletExtraArgs ?? [])) setKubeletFlag(to, node, flag, from);
  for (const phase of [skipPhases ?? []].flat()) {
    const addon = phase === "addon/kube-proxy" ? "proxy" : phase === "addon/coredns" ? "dns" : undefined;
    if (addon) to.set([...CLUSTER, addon, "disabled"], true, from);
    else if (phase !== "preflight") throw untranslatable(`the phase ${quote(phase)} cannot be skipped`);
  }
}

const isFirst = ([role, index]: NodePath): boolean => role === "servers" && index === 0;

/** As in kind, the first server reads every kind but JoinConfiguration, and the other nodes read only that. */
function addDocument(to: Translation, document: Mapping, nodes: readonly NodePath[], from: Path): void {
  const { apiVersion, kind, metadata: _forKustomize, ...patch } = document;
  const readers = nodes.filter((node) => isFirst(node) !== (kind === "JoinConfiguration"));
  if (/^kubeadm\.k8s\.io\/(?!v1beta[34]$)/.test(String(apiVersion)))
    to.note(
      from,
      `is left out, as in kind, since this cluster's kubeadm does not use ${clipped(String(apiVersion), 80)}`,
    );
  else if (!/^(Cluster|Init|Join|Kubelet|KubeProxy)Configuration$/.test(String(kind)))
    throw untranslatable(
      `patches ${quote(kind ?? "nothing")}, which kubeadm's configuration does not have`,
      "Give it a `kind`, such as ClusterConfiguration.",
    );
  else if (readers.length === 0)
    to.note(from, `is left out, as in kind, since kubeadm reads no ${kind} on those nodes`);
  else if (kind === "ClusterConfiguration") patchCluster(to, patch, from);
  else if (kind === "KubeletConfiguration") to.merge(KUBELET, patch, from);
  else if (kind === "KubeProxyConfiguration") to.merge(KUBE_PROXY, patch, from);
  else for (const node of readers) patchNode(to, node, patch, from);
}

/** `nodes` are those that kind would apply the patch to. */
export function addKubeadmPatch(to: Translation, source: string, nodes: readonly NodePath[], from: Path): void {
  for (const document of mappingsIn(source)) to.attempt(from, () => addDocument(to, document, nodes, from));
}
