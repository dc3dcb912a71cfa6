// Flags of Kubernetes' components, which kind's patches and k3s's arguments both pass on.
import {
  dotted,
  isMapping,
  type KnownKey,
  knownKeys,
  kubeletConfiguration,
  kubeProxyConfiguration,
  quote,
  z,
} from "@quorate/sdk/internal";
import { type NodePath, type Path, ROLES, splitPair, type Translation, untranslatable } from "./translation.ts";

export const CLUSTER = ["kubeadm", "clusterConfiguration"];
export const KUBELET = ["kubeadm", "kubeletConfiguration"];
export const KUBE_PROXY = ["kubeadm", "kubeProxyConfiguration"];

export type Flag = { readonly name: string; readonly value: unknown };

export const itemsIn = (list: unknown): string[] =>
  String(list ?? "")
    .split(",")
    .flatMap((item) => item.trim() || []);

/** A later flag takes the place of an earlier one, and `null` removes it. */
export function setFlags(to: Translation, component: Path, flags: readonly Flag[], from: Path): void {
  const path = [...CLUSTER, ...component, "extraArgs"];
  const kept = ((to.get(path) ?? []) as Flag[]).filter(({ name }) => !flags.some((flag) => flag.name === name));
  to.set(path, [...kept, ...flags.filter(({ value }) => value !== null)], from);
}

/** Most flags are their key with dashes, as `max-pods` is `maxPods`. These are the others. */
const RENAMED = new Map([
  ["anonymous-auth", "authentication.anonymous.enabled"],
  ["authentication-token-webhook", "authentication.webhook.enabled"],
  ["event-qps", "eventRecordQPS"],
  ["image-gc-high-threshold", "imageGCHighThresholdPercent"],
  ["image-gc-low-threshold", "imageGCLowThresholdPercent"],
  ["minimum-image-ttl-duration", "imageMinimumGCAge"],
  ["pod-max-pids", "podPidsLimit"],
  ["registry-qps", "registryPullQPS"],
  ["reserved-cpus", "reservedSystemCPUs"],
  ["rotate-server-certificates", "serverTLSBootstrap"],
  ["v", "logging.verbosity"],
  ["masquerade-all", "iptables.masqueradeAll"],
  ["proxy-mode", "mode"],
]);

const plain = (name: string): string => name.replace(/[-_.]/g, "").toLowerCase();

/** A flag's text, as the type of its key. The cluster file's schema reports what does not fit. */
function valueFor({ type, additionalProperties }: KnownKey["schema"], text: string): unknown {
  if (type === "boolean") return /^(true|false|)$/i.test(text) ? text.toLowerCase() !== "false" : text;
  if (type === "array") return itemsIn(text);
  if (!isMapping(additionalProperties)) return text;
  // An eviction threshold is written `signal<quantity`.
  const pairs = itemsIn(text).map((item) => splitPair(item.replace("<", "=")));
  return Object.fromEntries(pairs.map(([key, value]) => [key, valueFor(additionalProperties, value)]));
}

/** The key of a component's configuration that does what the flag does, and its value. */
function settingFor(configuration: z.ZodType, { name, value }: Flag): [Path, unknown] | undefined {
  for (const { parent, key, schema } of knownKeys(z.toJSONSchema(configuration, { io: "input" })))
    if (!schema.properties && !parent.includes("[") && plain(parent + key) === plain(RENAMED.get(name) ?? name))
      return [dotted(parent, key).split("."), valueFor(schema, String(value))];
}

/** Sets a key that is the same for the whole cluster, and notes it if the flag was for only some nodes. */
function setForAll(to: Translation, path: Path, value: unknown, nodes: readonly NodePath[], from: Path): void {
  const [earlier, some] = [to.get(path), nodes.length < ROLES.flatMap((role) => to.nodes(role)).length];
  const pairs = isMapping(value)
    ? Object.entries(value).map(([key, inner]) => [to.get([...path, key]), inner])
    : [[earlier, value]];
  if (some && pairs.some(([old, next]) => old !== undefined && String(old) !== String(next)))
    throw untranslatable(
      `${String(path.at(-1))} would differ between nodes, which share one configuration`,
      "Give them all one value.",
    );
  if (some && earlier === undefined)
    to.note(from, `${String(path.at(-1))} is set on every node, since they share one configuration`);
  if (isMapping(value)) to.merge(path, value, from);
  else to.set(path, value, from);
}

export function setKubeletFlag(to: Translation, nodes: readonly NodePath[], flag: Flag, from: Path): void {
  const { name, value } = flag;
  if (value === null) return;
  if (name === "node-labels" || name === "register-with-taints") {
    for (const node of nodes)
      for (const item of itemsIn(value)) {
        const [key, label] = splitPair(item);
        if (name === "node-labels") to.set([...node, "labels", key], label, from);
        else to.add([...node, "taints"], item, from);
      }
    return;
  }
  // A provider's id names one node.
  const setting = name === "provider-id" ? undefined : settingFor(kubeletConfiguration, flag);
  if (!setting)
    throw untranslatable(
      `the kubelet's flag ${quote(name)} has no equivalent in the KubeletConfiguration that all nodes share`,
      "Remove it. `quorate schema` lists the keys of `kubeadm.kubeletConfiguration`.",
    );
  setForAll(to, [...KUBELET, ...setting[0]], setting[1], nodes, from);
}

export function setKubeProxyFlag(to: Translation, nodes: readonly NodePath[], flag: Flag, from: Path): void {
  const setting = settingFor(kubeProxyConfiguration, flag);
  if (!setting)
    throw untranslatable(
      `kube-proxy's flag ${quote(flag.name)} cannot be set`,
      "Remove it, and edit the ConfigMap kube-proxy once the cluster is made.",
    );
  setForAll(to, [...KUBE_PROXY, ...setting[0]], setting[1], nodes, from);
}
