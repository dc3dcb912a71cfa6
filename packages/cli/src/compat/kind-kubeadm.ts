// Translates kind's `kubeadmConfigPatches` and `kubeadmConfigPatchesJSON6902` to Quorate's keys.
import { clipped, isMapping, quote } from "@quorate/sdk/internal";
import { mappingsIn, valuesIn } from "./fields.ts";
import type { JsonPatch } from "./kind-schema.ts";
import { CLUSTER, type Flag, KUBE_PROXY, KUBELET, setFlags, setKubeletFlag } from "./kubeadm-flags.ts";
import { type Mapping, type NodePath, type Path, type Translation, untranslatable } from "./translation.ts";

/** kubeadm's v1beta3 has a mapping, and v1beta4 a list. */
function flagsIn(flags: unknown): Flag[] {
  if (isMapping(flags)) return Object.entries(flags).map(([name, value]) => ({ name, value }));
  if (Array.isArray(flags) && flags.every(isMapping)) return flags as Flag[];
  throw untranslatable("its flags must be a mapping, or a list of {name: ..., value: ...}");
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

function patchNodes(
  to: Translation,
  nodes: readonly NodePath[],
  { nodeRegistration, skipPhases, ...others }: Mapping,
  from: Path,
): void {
  const { kubeletExtraArgs, name, taints, ...more } = isMapping(nodeRegistration) ? nodeRegistration : {};
  const [other] = Object.keys({ ...others, ...more });
  if (other)
    throw untranslatable(
      `${quote(other)} cannot be set, since Quorate runs kubeadm's phases itself`,
      "A node takes a name, taints and `kubeletExtraArgs`.",
    );
  for (const node of nodes) {
    to.set([...node, "name"], name ?? undefined, from);
    to.set([...node, "taints"], structuredClone(taints) ?? undefined, from);
  }
  for (const flag of flagsIn(kubeletExtraArgs ?? [])) setKubeletFlag(to, nodes, flag, from);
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
  else patchNodes(to, readers, patch, from);
}

/** `nodes` are those that kind would apply the patch to. */
export function addKubeadmPatch(to: Translation, source: string, nodes: readonly NodePath[], from: Path): void {
  for (const document of mappingsIn(source)) to.attempt(from, () => addDocument(to, document, nodes, from));
}

/** The merge patch that does what one operation of a JSON patch does. */
function asMergePatch(to: Translation, kind: string, operation: unknown): Mapping {
  const { op, path, value } = isMapping(operation) ? operation : {};
  const keys = String(path)
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  const appends = op === "add" && keys.at(-1) === "-" && keys.pop() !== undefined;
  // A list of flags is merged by name, and so needs only the new flag.
  const ofFlags = /^(kubeletE|e)xtraArgs$/.test(keys.at(-1) ?? "");
  const known = op === "remove" ? /^(kubeletE|e)xtraArgs$/.test(keys.at(-2) ?? "") : op === "add" || op === "replace";
  if (
    !known ||
    keys.length === 0 ||
    keys.some((key) => /^(\d+|-)$/.test(key)) ||
    (appends && !ofFlags && kind !== "ClusterConfiguration")
  )
    throw untranslatable(
      `${quote(op)} at ${quote(path)} depends on kind's own configuration, which Quorate does not have`,
      "Write it as a merge patch, under `kubeadmConfigPatches`.",
    );
  const earlier = ofFlags ? [] : (to.get(MOVED.get(keys.join(".")) ?? [...CLUSTER, ...keys]) ?? []);
  const leaf = op === "remove" ? null : appends ? [earlier, [value]].flat() : value;
  return keys.reduceRight((inner, key) => ({ [key]: inner }), leaf) as Mapping;
}

export function addJsonPatch(to: Translation, json: JsonPatch, nodes: readonly NodePath[], from: Path): void {
  const { group, version, kind, patch } = json;
  const apiVersion = [group, version].filter(Boolean).join("/");
  for (const operation of valuesIn(patch).flat())
    addDocument(to, { ...asMergePatch(to, kind, operation), apiVersion, kind }, nodes, from);
}
