import { EVERY_ADDRESS } from "@quorate/sdk/internal";
import { addPort, addVolume } from "./docker-syntax.ts";
import { addRegistries } from "./k3d-registries.ts";
import type { K3dFile } from "./k3d-schema.ts";
import { refuseK3sArgument, refuseK3sPath } from "./k3s.ts";
import { nodesFor, select } from "./node-filters.ts";
import { type Path, pairIn, ROLES, type Translation, untranslatable } from "./translation.ts";

type Unsupported = readonly [path: string, how: "note" | "refuse", why: string, hint?: string];

/** Settings that are reported when true or not empty. Those that a workload could depend on are refused. */
const WHEN_SET: readonly Unsupported[] = [
  [
    "network",
    "refuse",
    "each cluster has a network of its own",
    "Join it with `docker network connect quorate-NAME CONTAINER`.",
  ],
  ["token", "note", "there is no join token: each node gets a certificate"],
  [
    "env",
    "refuse",
    "the nodes run systemd, which does not pass the container's variables to services",
    "For a proxy, use `proxy`.",
  ],
  [
    "hostAliases",
    "refuse",
    "the only host name that Quorate adds is host.quorate.internal, which is this machine",
    "Use a pod's `hostAliases`.",
  ],
  ["options.k3d.timeout", "note", "each step has a deadline of its own", "For an overall deadline, add --timeout."],
  ["options.k3d.disableLoadbalancer", "note", "there is always a load balancer, so that one server can grow to three"],
  [
    "options.k3d.loadbalancer.configOverrides",
    "note",
    "these are for k3d's nginx, and Quorate's HAProxy takes no settings",
  ],
  ["options.runtime.gpuRequest", "refuse", "the node image has no GPU runtime"],
  ["options.runtime.hostPidMode", "refuse", "a node's systemd must be PID 1"],
  ["options.runtime.labels", "note", "containers have only Quorate's labels", "Filter them by `quorate.cluster`."],
  ["options.runtime.ulimits", "note", "nodes have the engine's limits", "Set `default-ulimits` there."],
];

/** Settings that are reported when false. */
const WHEN_OFF: readonly Unsupported[] = [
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
    "this applies only while you use the k3d file itself",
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
    ...WHEN_SET.filter(([path]) => isSet(valueAt(path))),
    ...WHEN_OFF.filter(([path]) => valueAt(path) === false),
  ];
  for (const [path, how, why, hint] of found) to[how](path.split("."), why, hint);
}

function setNodes({ options: { k3s, runtime } = {} }: K3dFile, to: Translation): void {
  // k3s runs workloads on its servers too.
  if (to.count("agents") > 0) for (const server of to.nodes("servers")) to.set([...server, "taints"], [], ["servers"]);
  for (const role of ROLES) {
    const key = `${role}Memory` as const;
    for (const node of to.nodes(role))
      to.set([...node, "machine", "memory"], runtime?.[key] || undefined, ["options", "runtime", key]);
  }
  to.each(k3s?.nodeLabels, ["options", "k3s", "nodeLabels"], ({ label, nodeFilters }, at) => {
    const [key, value] = pairIn(label);
    for (const node of nodesFor(to, nodeFilters, at).nodes) to.set([...node, "labels", key], value, at);
  });
}

type NodeFile = NonNullable<K3dFile["files"]>[number];

function addFile(to: Translation, { source, destination, nodeFilters }: NodeFile, from: Path): void {
  if (source.includes("\n"))
    throw untranslatable(
      "inline file content is not supported",
      "Save the content beside this file, and name it in `source`.",
    );
  if (/^(k3s-manifests(-custom)?|\/var\/lib\/rancher\/k3s\/server\/manifests)\//.test(destination)) {
    to.add(["manifests"], source, from);
    return;
  }
  refuseK3sPath(destination);
  const { group } = select(to, nodeFilters);
  if (!group)
    to.note([...from, "nodeFilters"], "every node gets it: a file goes to the servers, to the agents or to all");
  to.add(["files"], { source, path: destination, mode: "0644", on: group ?? "all" }, from);
}

/** --servers and --agents. As in k3d, they override the file's counts before node filters are resolved. */
export type Counts = { readonly servers?: string; readonly agents?: string };

export async function fromK3d(file: K3dFile, to: Translation, counts: Counts): Promise<void> {
  const { metadata, kubeAPI, options } = file;
  to.set(["name"], metadata?.name || undefined, ["metadata", "name"]);
  to.set(["driver", "image"], file.image || undefined, ["image"]);
  to.set(["driver", "subnet"], file.subnet === "auto" ? undefined : file.subnet || undefined, ["subnet"]);
  const apiPort = kubeAPI?.hostPort === "random" ? undefined : kubeAPI?.hostPort;
  to.set(["api", "port"], apiPort || undefined, ["kubeAPI", "hostPort"]);
  if (kubeAPI?.host) {
    to.add(["api", "sans"], kubeAPI.host, ["kubeAPI", "host"]);
    to.note(["kubeAPI", "host"], "the API's certificate has this name, but the kubeconfig uses the loopback address");
  }
  to.noteApiAddress(kubeAPI?.hostIP, ["kubeAPI", "hostIP"]);
  for (const role of ROLES) {
    const count = counts[role] ?? file[role] ?? to.count(role);
    to.set([role], count, [role]);
    // Stop at an invalid count: node settings would turn it into a list, and the schema could not report it.
    if (to.count(role) !== Number(count)) return;
  }
  to.allowEven(["servers"]);
  setNodes(file, to);
  to.each(file.ports, ["ports"], ({ port, nodeFilters }, at) => addPort(to, port, nodeFilters, at, EVERY_ADDRESS));
  to.each(file.volumes, ["volumes"], ({ volume, nodeFilters }, at) => addVolume(to, volume, nodeFilters, at));
  to.each(file.files, ["files"], (each, at) => addFile(to, each, at));
  to.each(options?.k3s?.extraArgs, ["options", "k3s", "extraArgs"], ({ arg }, at) => refuseK3sArgument(to, arg, at));
  await addRegistries(file, to);
  to.keepsContext = Object.values(options?.kubeconfig ?? {}).includes(false);
  reportUnsupported(file, to);
}
