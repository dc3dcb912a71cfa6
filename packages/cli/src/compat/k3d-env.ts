// Translates k3d's `env`. No note or error quotes a value.
import type { K3dFile } from "./k3d-schema.ts";
import { itemsIn } from "./kubeadm-flags.ts";
import { nodesFor } from "./node-filters.ts";
import { type Path, splitPair, type Translation } from "./translation.ts";

type Variable = NonNullable<K3dFile["env"]>[number];

export function addVariable(to: Translation, { envVar, nodeFilters }: Variable, from: Path): void {
  const [name, value] = splitPair(envVar);
  const { nodes, group } = nodesFor(to, nodeFilters, from);
  const proxy = name.match(/^(?:CONTAINERD_)?(https?|no)_proxy$/i)?.[1]?.toLowerCase();
  if (nodes.length === 0) return;
  if (!envVar.includes("=") || (proxy && !value)) {
    to.note(from, "is left out, since it has no value");
  } else if (name.startsWith("K3S_")) {
    to.note(from, `${name} is left out, since only k3s reads it`, "Many of k3s's arguments work in `extraArgs`.");
  } else if (proxy) {
    to.set(["proxy", proxy === "no" ? "noProxy" : proxy], proxy === "no" ? itemsIn(value) : value, from);
    if (group !== "all") to.note(from, `${name} is for every node, since a cluster has one \`proxy\``);
  } else {
    const places = group === "all" ? [["driver"]] : nodes.map((node) => [...node, "machine"]);
    for (const place of places) to.set([...place, "env", name], value, from);
  }
}
