// k3d's way to name nodes: `agent:0`, `server:*`, `agents:0,2`, `agent:1-`, `all` and `loadbalancer`. It counts from 0.
import { quote } from "@quorate/sdk/internal";
import { type NodePath, type Path, ROLES, type Translation, untranslatable } from "./translation.ts";

const FILTER = /^(?<group>servers?|agents?|loadbalancer|all)(:(?<subset>\d+(,\d+)*,?|\d*-\d*|\*))?(:(proxy|direct))?$/;

/** `group` is set when the filters select every node, or every node of one role. */
type Selection = { readonly nodes: readonly NodePath[]; readonly group?: "all" | NodePath[0] };

function indexesIn(subset: string, count: number): number[] {
  if (!subset.includes("-")) return subset.split(",").filter(Boolean).map(Number);
  const [first, last] = subset.split("-");
  const [from, to] = [Number(first || 0), last ? Number(last) : count - 1];
  return from > to || to >= count
    ? [Math.max(from, to, count)]
    : Array.from({ length: to - from + 1 }, (_, at) => from + at);
}

function one(to: Translation, filter: string): Selection {
  const { group, subset = "*" } = filter.trim().match(FILTER)?.groups ?? {};
  if (!group)
    throw untranslatable(
      `${quote(filter)} is not a node filter`,
      "Write one such as server:0, agent:*, all or loadbalancer.",
    );
  const role = ROLES.find((each) => each.startsWith(group));
  if (!role) return { nodes: ROLES.flatMap((each) => to.nodes(each)), group: "all" };
  if (subset === "*") return { nodes: to.nodes(role), group: role };
  const count = to.count(role);
  const indexes = indexesIn(subset, count);
  if (indexes.some((index) => index >= count))
    throw untranslatable(
      `${quote(filter)} names a node that is not there`,
      `The count of ${role} is ${count}, and the first is 0.`,
    );
  return { nodes: indexes.map((index) => [role, index]) };
}

/** No filter selects every node. `loadbalancer` does so for a port, and otherwise selects none, since it is no node. */
export function selectNodes(to: Translation, filters: readonly string[] = [], forPort = false): Selection {
  const all = (filters[0] ? filters : ["all"])
    .filter((filter) => forPort || !filter.startsWith("loadbalancer"))
    .map((filter) => one(to, filter));
  const nodes = [...new Map(all.flatMap((each) => each.nodes).map((node) => [node.join(), node])).values()];
  const groups = new Set(all.map(({ group }) => group));
  if (groups.has("all") || ROLES.every((role) => groups.has(role))) return { nodes, group: "all" };
  return { nodes, group: groups.size === 1 ? all[0]?.group : undefined };
}

/** Selects nodes for a per-node setting, and warns if there are none, since the setting is then dropped. */
export function nodesFor(to: Translation, filters: readonly string[] | undefined, from: Path): Selection {
  const selection = selectNodes(to, filters);
  if (selection.nodes.length === 0) to.note(from, "is left out, since its filter matches no node");
  return selection;
}

/** Splits a flag's `VALUE@FILTER;FILTER`. An escaped `\@` is part of the value. */
export function splitFilters(flag: string): [value: string, filters: string[]] {
  const [value = "", ...filters] = flag.split(/(?<!\\)@/);
  return [value.replaceAll("\\@", "@"), filters.flatMap((each) => each.split(";"))];
}
