// Translates a k3d file. `to` is the spec being built, and `from` is the path in the k3d file that a value came from.
import { basename } from "node:path";
import { EVERY_ADDRESS, type Port, type Spec } from "@quorate/sdk/internal";
import { addPort, addVolume } from "./docker-syntax.ts";
import { setImage } from "./image.ts";
import { addVariable } from "./k3d-env.ts";
import { addRegistries } from "./k3d-registries.ts";
import type { K3dFile } from "./k3d-schema.ts";
import { addK3sArgument, PACKAGED } from "./k3s.ts";
import { isForManifests, nodePathFor } from "./k3s-paths.ts";
import { nodesFor } from "./node-filters.ts";
import { type Overrides, type Path, ROLES, splitPair, type Translation, untranslatable } from "./translation.ts";

const FIRST_NODE_PORT = 30_000;

/** `how` is the method of `Translation` that reports it: `note` warns, and `refuse` rejects the file. */
type Unsupported = readonly [path: string, how: "note" | "refuse", why: string, hint?: string];

/** "Set" is true or not empty. A setting that a workload could depend on is refused. */
const UNSUPPORTED_WHEN_SET: readonly Unsupported[] = [
  ["token", "note", "there is no join token: each node gets a certificate"],
  ["options.k3d.timeout", "note", "each step has a deadline of its own", "For an overall deadline, add --timeout."],
  ["options.k3d.disableLoadbalancer", "note", "there is always a load balancer, so that one server can grow to three"],
  [
    "options.k3d.loadbalancer.configOverrides",
    "note",
    "these are for k3d's nginx, and Quorate's HAProxy takes no settings",
  ],
  [
    "options.runtime.gpuRequest",
    "refuse",
    "the node image has no GPU runtime",
    "Remove it. For GPUs, use hosts of your own, with the `ssh` driver.",
  ],
  ["options.runtime.hostPidMode", "refuse", "a node's systemd must be PID 1", "Remove it."],
  ["options.runtime.labels", "note", "containers have only Quorate's labels", "Filter them by `quorate.cluster`."],
  ["options.runtime.ulimits", "note", "nodes have Docker's limits", "Set `default-ulimits` in its daemon.json."],
];

const UNSUPPORTED_WHEN_FALSE: readonly Unsupported[] = [
  ["options.k3d.wait", "note", "create waits until the cluster is Ready", "Add --detach to return at once."],
  [
    "options.k3d.disableRollback",
    "note",
    "a create that fails keeps its machines, so that you can inspect or resume it",
  ],
  ["options.k3d.disableImageVolume", "note", "there is no image volume: `quorate image load` streams to each node"],
  [
    "options.kubeconfig.switchCurrentContext",
    "note",
    "this works from a k3d file, but a converted file has no key for it",
    "With a converted file, add --no-switch-context.",
  ],
  [
    "options.kubeconfig.updateDefaultKubeconfig",
    "note",
    "the context is still merged, but does not become the current one",
    "Point KUBECONFIG at another file.",
  ],
];

function reportUnsupported(file: K3dFile, to: Translation): void {
  const valueAt = (path: string): unknown =>
    path.split(".").reduce<unknown>((value, key) => Reflect.get(Object(value), key), file);
  const isSet = (value: unknown): boolean => (Array.isArray(value) ? value.length > 0 : Boolean(value));
  const found = [
    ...UNSUPPORTED_WHEN_SET.filter(([path]) => isSet(valueAt(path))),
    ...UNSUPPORTED_WHEN_FALSE.filter(([path]) => valueAt(path) === false),
  ];
  for (const [path, how, why, hint] of found) to[how](path.split("."), why, hint);
}

function setNodeOptions({ options: { k3s, runtime } = {} }: K3dFile, to: Translation): void {
  // k3s runs workloads on its servers too, so drop the taint that servers get when there are agents.
  if (to.count("agents") > 0) for (const server of to.nodes("servers")) to.set([...server, "taints"], [], ["servers"]);
  for (const role of ROLES) {
    const key = `${role}Memory` as const;
    for (const node of to.nodes(role))
      to.set([...node, "machine", "memory"], runtime?.[key] || undefined, ["options", "runtime", key]);
  }
  to.each(k3s?.nodeLabels, ["options", "k3s", "nodeLabels"], ({ label, nodeFilters }, from) => {
    const [key, value] = splitPair(label);
    for (const node of nodesFor(to, nodeFilters, from).nodes) to.set([...node, "labels", key], value, from);
  });
}

type NodeFile = NonNullable<K3dFile["files"]>[number];

/** As in k3d, a `source` of several lines is the content itself. */
function addFile(to: Translation, { source, destination, nodeFilters }: NodeFile, from: Path): void {
  const content = source.includes("\n") ? source : undefined;
  if (isForManifests(destination)) {
    if (content?.includes("helm.cattle.io/"))
      throw untranslatable(
        "holds a HelmChart or its config, which only k3s reads",
        "Use `charts` in a converted file.",
      );
    to.add(["manifests"], content ? { name: basename(destination), content } : source, from);
    return;
  }
  const path = nodePathFor(destination);
  const { nodes, group } = nodesFor(to, nodeFilters, from);
  if (nodes.length === 0 && !group) return;
  if (!group) to.note([...from, "nodeFilters"], "every node gets this file, since a file cannot go to single nodes");
  to.add(["files"], { ...(content ? { content } : { source }), path, mode: "0644", on: group ?? "all" }, from);
}

/** Charts that are written for k3s name its class. */
const K3S_STORAGE = { className: "local-path" };

/** k3s installs these unless an argument disables them. Each is written out, so that dropping an argument enables it. */
function setArguments({ options }: K3dFile, to: Translation): void {
  for (const addon of PACKAGED.values()) to.set(["addons", addon], addon === "storage" ? K3S_STORAGE : true, ["kind"]);
  const all = options?.k3s?.extraArgs ?? [];
  const isValue = (index: number): boolean =>
    /^[^-]/.test(all[index]?.arg ?? "") && /^--[\w-]+$/.test(all[index - 1]?.arg ?? "");
  for (const [index, { arg, nodeFilters }] of all.entries()) {
    // Each entry is one word of k3s's command, so a value may be the entry after its name.
    const whole = isValue(index + 1) ? `${arg}=${all[index + 1]?.arg}` : arg;
    if (!isValue(index))
      to.attempt(["options", "k3s", "extraArgs", index], (from) => addK3sArgument(to, whole, nodeFilters, from));
  }
  if (to.get(["network", "cni"]) !== "none" && to.get(["addons", "networkPolicy"]) === undefined)
    to.set(["addons", "networkPolicy"], true, ["kind"]);
}

/** k3s's ServiceLB answers on the nodes' own ports, which is how a published port reaches a LoadBalancer Service there. */
function noteServicePorts(to: Translation): void {
  const { loadBalancer, ingress } = to.get(["addons"]) as NonNullable<Spec["addons"]>;
  const isServed = ({ target, protocol }: Port): boolean =>
    target >= FIRST_NODE_PORT || (!!ingress && !protocol && [80, 443].includes(target));
  const index = ((to.get(["ports"]) ?? []) as Port[]).findIndex((port) => !isServed(port));
  if (loadBalancer && index !== -1)
    to.note(
      to.originOf(["ports", index]) ?? [],
      "reaches a pod's `hostPort`, but no LoadBalancer Service, which has an address of its own here",
      "Give the pod that `hostPort`, or publish the Service's NodePort.",
    );
}

export async function fromK3d(file: K3dFile, to: Translation, flags: Overrides): Promise<void> {
  const { metadata, kubeAPI, options } = file;
  to.set(["name"], metadata?.name || undefined, ["metadata", "name"]);
  if (!flags.image) setImage(to, file.image, ["image"]);
  to.set(["driver", "network"], file.network || undefined, ["network"]);
  to.each(file.hostAliases, ["hostAliases"], (alias, from) => to.add(["driver", "hostAliases"], alias, from));
  to.set(["driver", "subnet"], file.subnet === "auto" ? undefined : file.subnet || undefined, ["subnet"]);
  const apiPort = kubeAPI?.hostPort === "random" ? undefined : kubeAPI?.hostPort;
  to.set(["api", "port"], apiPort || undefined, ["kubeAPI", "hostPort"]);
  if (kubeAPI?.host) {
    to.add(["api", "sans"], kubeAPI.host, ["kubeAPI", "host"]);
    to.note(["kubeAPI", "host"], "the API's certificate has this name, but the kubeconfig uses the loopback address");
  }
  to.noteApiAddress(kubeAPI?.hostIP, ["kubeAPI", "hostIP"]);
  for (const role of ROLES) {
    const count = flags[role] ?? file[role] ?? to.count(role);
    to.set([role], count, [role]);
    // Leave an invalid count for the schema to report. A node's setting would replace it with a valid list of nodes.
    if (to.count(role) !== Number(count)) return;
  }
  to.allowEven(["servers"]);
  setNodeOptions(file, to);
  setArguments(file, to);
  to.each(file.ports, ["ports"], ({ port, nodeFilters }, from) => addPort(to, port, nodeFilters, from, EVERY_ADDRESS));
  to.each(file.volumes, ["volumes"], ({ volume, nodeFilters }, from) => addVolume(to, volume, nodeFilters, from));
  to.each(file.files, ["files"], (nodeFile, from) => addFile(to, nodeFile, from));
  to.each(file.env, ["env"], (variable, from) => addVariable(to, variable, from));
  await addRegistries(file, to, flags.name ?? String(to.get(["name"])));
  // Either of switchCurrentContext and updateDefaultKubeconfig, if false, keeps kubectl's current context.
  to.keepsContext = Object.values(options?.kubeconfig ?? {}).includes(false);
  noteServicePorts(to);
  reportUnsupported(file, to);
}
