// Merges the spec that a client sent with the defaults and the stored spec.
import { isDeepStrictEqual } from "node:util";
import {
  DEFAULT_DRIVER,
  DEFAULT_NETWORK,
  defaultNodeName,
  FIELDS,
  type FullSpec,
  GROUPS,
  meetsVersion,
  type NodeSpec,
  nodesOf,
  type Role,
  rangesOf,
  type Spec,
  type SpecPath,
} from "@quorate/sdk/internal";
import { canonicalForm } from "./digests.ts";
import { isSameNode } from "./membership.ts";
import { specsByName } from "./record-access.ts";

type Entry = Exclude<FullSpec["servers"], number>[number];

const withoutFalse = (group: object) => Object.fromEntries(Object.entries(group).filter(([, set]) => set !== false));

/** Drops `localRegistry` and the keys of `certificates` and `snapshots` that the file turns off with `false`. */
function withoutRemoved(full: Spec): Omit<FullSpec, "driver" | "network" | "servers" | "agents"> {
  const { localRegistry, certificates, ...spec } = full;
  const given = Object.entries(certificates ?? {}).filter(([, value]) => value);
  return {
    ...spec,
    ...(spec.snapshots && { snapshots: withoutFalse(spec.snapshots) }),
    ...(localRegistry && { localRegistry }),
    ...(given.length > 0 && { certificates: Object.fromEntries(given) }),
  };
}

/** Leaves out `ipFamily: ipv4`, so that naming it is no change to a cluster that was made without it. */
function networkOf(spec: Spec): FullSpec["network"] {
  const { ipFamily = "ipv4", ...given } = spec.network ?? {};
  return { ...(ipFamily !== "ipv4" && { ipFamily }), ...DEFAULT_NETWORK, ...rangesOf(spec), ...given };
}

export const withDefaults = (spec: Spec): FullSpec => ({
  apiVersion: "quorate/v1",
  ...withoutRemoved(spec),
  driver: { name: DEFAULT_DRIVER, ...spec.driver },
  network: networkOf(spec),
  servers: spec.servers ?? 1,
  agents: spec.agents ?? 0,
});

/** The role's nodes as a cluster file would list them, or their count if they have default names and no settings. */
export function writtenAs(cluster: string, role: Role, all: readonly NodeSpec[]): FullSpec["servers"] {
  const nodes = all.filter((node) => node.role === role);
  const entries = nodes.map(({ role: _role, ...entry }) => entry as Entry);
  const counted = new Set(nodes.map((_, index) => defaultNodeName(cluster, role, index)));
  return entries.every(({ name = "", ...settings }) => counted.has(name) && Object.keys(settings).length === 0)
    ? nodes.length
    : entries;
}

/**
 * The settings that a new node inherits: those that all nodes of its role share. Nothing is inherited if any has a
 * custom name. The labels and taints of a single node, such as its zone, are taken to describe that node alone.
 */
function sharedBy(cluster: string, role: Role, nodes: readonly Entry[]): object {
  const [first = {}] = nodes;
  const plain = nodes.every(({ name }, index) => !name || name === defaultNodeName(cluster, role, index));
  const isOfRole = (key: keyof Entry): boolean =>
    nodes.length > 1
      ? nodes.every((node) => isDeepStrictEqual(node[key], first[key]))
      : key === "machine" || canonicalForm(first[key]) === undefined;
  const shared = (["machine", "labels", "taints"] as const).filter((key) => plain && first[key] && isOfRole(key));
  return Object.fromEntries(shared.map((key) => [key, first[key]]));
}

/** Resizes a role to `count`. Listed nodes keep their names and settings. */
export function resized(spec: FullSpec, role: Role, count: number): FullSpec["servers"] {
  const nodes = role === "server" ? spec.servers : spec.agents;
  if (!Array.isArray(nodes)) return count;
  const taken = new Set(nodesOf(spec).map(({ name }) => name));
  const list = nodes.slice(0, count);
  const shared = sharedBy(spec.name, role, nodes);
  for (let index = list.length; list.length < count; index++) {
    const name = defaultNodeName(spec.name, role, index);
    if (!taken.has(name)) list.push({ ...shared, name });
  }
  return list;
}

/** Each node that stays keeps the settings that its entry omits. */
function nodesOver(spec: Spec, stored: FullSpec, role: Role): FullSpec["servers"] {
  const given = spec[`${role}s`];
  if (given === undefined) return stored[`${role}s`];
  const earlier = specsByName(stored);
  const listed = nodesOf(spec).filter((node) => node.role === role);
  const nodes = listed.map((node) => {
    const kept = { ...earlier.get(node.name), ...node };
    return isSameNode(kept, earlier.get(node.name)) ? kept : node;
  });
  return isDeepStrictEqual(nodes, listed) ? given : writtenAs(stored.name, role, nodes);
}

function kubernetesOver(
  { kubernetes: { version: asked, bundle } = {} }: Spec,
  { kubernetes: running }: FullSpec,
): Spec["kubernetes"] {
  const stays = !asked || (running?.version !== undefined && meetsVersion(running.version, asked));
  // The stored bundle holds the running version, so it is dropped when the version changes.
  return stays ? running && { version: running.version, bundle: bundle ?? running.bundle } : { version: asked, bundle };
}

/** An omitted key keeps its stored value. A given key replaces it whole, so an empty value removes it. */
export function mergeSpec(spec: Spec, stored: FullSpec): FullSpec {
  // `endpoint` and `vip` exclude each other, so setting either drops both stored values.
  const { endpoint: _endpoint, vip: _vip, ...api } = stored.api ?? {};
  const kept = spec.api?.endpoint || spec.api?.vip ? { ...stored, api } : stored;
  const groups = GROUPS.filter((group) => spec[group] || kept[group]).map((group) => {
    const emptied = spec[group] && Object.keys(spec[group]).length === 0;
    const stay = Object.entries(kept[group] ?? {}).filter(
      ([key]) => !(emptied && FIELDS[`${group}.${key}` as SpecPath].removable),
    );
    return [group, { ...Object.fromEntries(stay), ...spec[group] }];
  });
  return withDefaults({
    ...kept,
    ...spec,
    ...Object.fromEntries(groups),
    driver: { ...stored.driver, ...spec.driver },
    kubernetes: kubernetesOver(spec, stored) ?? spec.kubernetes,
    servers: nodesOver(spec, stored, "server"),
    agents: nodesOver(spec, stored, "agent"),
  });
}
