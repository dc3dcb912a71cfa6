import { resolve } from "node:path";
import { EVERY_ADDRESS } from "@quorate/sdk/internal";
import { protocolOf } from "./docker-syntax.ts";
import { setImage } from "./image.ts";
import { addContainerdPatch } from "./kind-containerd.ts";
import { addJsonPatch, addKubeadmPatch } from "./kind-kubeadm.ts";
import type { KindFile, KindNode } from "./kind-schema.ts";
import { CLUSTER, KUBE_PROXY, KUBELET, setFlags } from "./kubeadm-flags.ts";
import { type NodePath, type Overrides, type Path, ROLES, type Translation } from "./translation.ts";

const PROPAGATION = { None: undefined, HostToContainer: "rslave", Bidirectional: "rshared" };

function setNetworking({ networking = {} }: KindFile, to: Translation): void {
  const { ipFamily = "ipv4", apiServerPort = 0, disableDefaultCNI, kubeProxyMode, dnsSearch } = networking;
  const from = (key: keyof typeof networking): Path => ["networking", key];
  if (ipFamily !== "ipv4") to.set(["network", "ipFamily"], ipFamily, from("ipFamily"));
  if (apiServerPort > 0) to.set(["api", "port"], apiServerPort, from("apiServerPort"));
  to.noteApiAddress(networking.apiServerAddress, from("apiServerAddress"));
  to.set(["network", "podCIDR"], networking.podSubnet || undefined, from("podSubnet"));
  to.set(["network", "serviceCIDR"], networking.serviceSubnet || undefined, from("serviceSubnet"));
  if (disableDefaultCNI) to.set(["network", "cni"], "none", from("disableDefaultCNI"));
  if (kubeProxyMode === "none") to.set([...CLUSTER, "proxy", "disabled"], true, from("kubeProxyMode"));
  else to.set([...KUBE_PROXY, "mode"], kubeProxyMode, from("kubeProxyMode"));
  if (dnsSearch)
    to.note(
      from("dnsSearch"),
      "nodes use the Docker engine's search domains",
      "Set `dns-search` there, or a pod's `dnsConfig`.",
    );
}

const joined = (settings: object): string =>
  Object.entries(settings)
    .map((pair) => pair.join("="))
    .join(",");

function setGates({ featureGates = {}, runtimeConfig = {} }: KindFile, to: Translation): void {
  const [gates, apis] = [joined(featureGates), joined(runtimeConfig)];
  for (const component of gates ? ["apiServer", "controllerManager", "scheduler"] : [])
    setFlags(to, [component], [{ name: "feature-gates", value: gates }], ["featureGates"]);
  for (const component of [KUBELET, KUBE_PROXY]) to.merge(component, { featureGates }, ["featureGates"]);
  if (apis) setFlags(to, ["apiServer"], [{ name: "runtime-config", value: apis }], ["runtimeConfig"]);
}

function addPatches(owner: KindFile | KindNode, to: Translation, nodes: readonly NodePath[], from: Path): void {
  to.each(owner.kubeadmConfigPatches, [...from, "kubeadmConfigPatches"], (patch, at) =>
    addKubeadmPatch(to, patch, nodes, at),
  );
  to.each(owner.kubeadmConfigPatchesJSON6902, [...from, "kubeadmConfigPatchesJSON6902"], (patch, at) =>
    addJsonPatch(to, patch, nodes, at),
  );
}

function setNode(node: KindNode, to: Translation, path: NodePath, from: Path): void {
  to.merge([...path, "labels"], node.labels ?? {}, [...from, "labels"]);
  addPatches(node, to, [path], from);
  to.each(node.extraMounts, [...from, "extraMounts"], (mount, at) => {
    const { hostPath, containerPath, readOnly, selinuxRelabel, propagation } = mount;
    const options = { readOnly, relabel: selinuxRelabel && "Z", propagation: PROPAGATION[propagation ?? "None"] };
    const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value));
    // kind resolves a relative path from the current folder, and not from the file's.
    const source = resolve(hostPath);
    to.add([...path, "machine", "mounts"], { source, path: containerPath, ...given }, at);
  });
  to.each(node.extraPortMappings, [...from, "extraPortMappings"], (mapping, at) => {
    const { hostPort: port = 0, containerPort: target, listenAddress: address, protocol } = mapping;
    to.add(
      ["ports"],
      {
        port,
        target,
        ...protocolOf(protocol || "TCP", port > 0),
        address: address || EVERY_ADDRESS,
        on: [to.nameOf(path)],
      },
      at,
    );
  });
}

function setOneImage(nodes: readonly KindNode[], to: Translation): void {
  const image = nodes[0]?.image;
  const other = nodes.findIndex((node) => node.image !== image);
  if (other === -1) setImage(to, image, ["nodes", 0, "image"]);
  else
    to.refuse(
      ["nodes", other, "image"],
      "differs from the first node's, and a cluster has one node image",
      "Give every node the same image.",
    );
}

export function fromKind(file: KindFile, to: Translation, flags: Overrides): void {
  const nodes: KindNode[] = file.nodes?.length ? file.nodes : [{}];
  const roleOf = ({ role }: KindNode): NodePath[0] => (role === "worker" ? "agents" : "servers");
  to.set(["name"], file.name || undefined, ["name"]);
  if (!flags.image) setOneImage(nodes, to);
  for (const role of ROLES) to.set([role], nodes.filter((node) => roleOf(node) === role).length, ["nodes"]);
  to.allowEven(["nodes"]);
  setNetworking(file, to);
  setGates(file, to);
  const everyNode = ROLES.flatMap((role) => to.nodes(role));
  addPatches(file, to, everyNode, []);
  const seen = { servers: 0, agents: 0 };
  for (const [index, node] of nodes.entries())
    setNode(node, to, [roleOf(node), seen[roleOf(node)]++], ["nodes", index]);
  to.each(file.containerdConfigPatches, ["containerdConfigPatches"], (patch, at) => addContainerdPatch(to, patch, at));
  if (file.containerdConfigPatchesJSON6902?.length)
    to.refuse(
      ["containerdConfigPatchesJSON6902"],
      "a JSON patch points into the node image's own configuration",
      "Write it as TOML, under `containerdConfigPatches`.",
    );
}
