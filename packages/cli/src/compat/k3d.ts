// Translates a k3d file. `to` is the spec being built, and `from` is the path in the k3d file that a value came from.
import { EVERY_ADDRESS } from "@quorate/sdk/internal";
import { addPort, addVolume } from "./docker-syntax.ts";
import { addRegistries } from "./k3d-registries.ts";
import type { K3dFile } from "./k3d-schema.ts";
import { refuseK3sArgument, refuseK3sPath } from "./k3s.ts";
import { nodesFor, selectNodes } from "./node-filters.ts";
import { type Path, ROLES, splitPair, type Translation, untranslatable } from "./translation.ts";

/** `how` is the method of `Translation` that reports it: `note` warns, and `refuse` rejects the file. */
type Unsupported = readonly [path: string, how: "note" | "refuse", why: string, hint?: string];

/** "Set" is true or not empty. A setting that a workload could depend on is refused. */
const UNSUPPORTED_WHEN_SET: readonly Unsupported[] = [
  [
    "network",
    "refuse",
    "each cluster has a network of its own",
    "Attach a container to it with `docker network connect quorate-NAME CONTAINER`.",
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
  const { group } = selectNodes(to, nodeFilters);
  if (!group) to.note([...from, "nodeFilters"], "every node gets this file, since a file cannot go to single nodes");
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
    // Leave an invalid count for the schema to report. A node's setting would replace it with a valid list of nodes.
    if (to.count(role) !== Number(count)) return;
  }
  to.allowEven(["servers"]);
  setNodeOptions(file, to);
  to.each(file.ports, ["ports"], ({ port, nodeFilters }, from) => addPort(to, port, nodeFilters, from, EVERY_ADDRESS));
  to.each(file.volumes, ["volumes"], ({ volume, nodeFilters }, from) => addVolume(to, volume, nodeFilters, from));
  to.each(file.files, ["files"], (nodeFile, from) => addFile(to, nodeFile, from));
  to.each(options?.k3s?.extraArgs, ["options", "k3s", "extraArgs"], ({ arg }, from) =>
    refuseK3sArgument(to, arg, from),
  );
  await addRegistries(file, to);
  // Either of switchCurrentContext and updateDefaultKubeconfig, if false, keeps kubectl's current context.
  to.keepsContext = Object.values(options?.kubeconfig ?? {}).includes(false);
  reportUnsupported(file, to);
}
