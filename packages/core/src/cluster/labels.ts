// Labels and taints. Annotations on each Node list the ones that Quorate set, so that it removes only those.
import { countOf, type FullSpec, type NodeSpec, type Taint } from "@quorate/sdk/internal";
import type { KubeNode } from "./observation.ts";

export const CONTROL_PLANE = "node-role.kubernetes.io/control-plane";
const NO_SERVICE_TRAFFIC = "node.kubernetes.io/exclude-from-external-load-balancers";
const OWN_LABELS = "quorate/labels";
const OWN_TAINTS = "quorate/taints";

export interface LabelsAndTaints {
  readonly labels: Readonly<Record<string, string>>;
  readonly taints: readonly Taint[];
}

interface NodePatch {
  /** `null` removes a label. */
  readonly labels: Readonly<Record<string, string | null>>;
  readonly annotations: Readonly<Record<string, string>>;
  readonly taints: readonly Taint[];
}

function roleLabels(spec: FullSpec, { role, labels = {}, taints }: NodeSpec): LabelsAndTaints {
  if (role === "agent") return { labels, taints: taints ?? [] };
  const reserved = countOf(spec.agents) > 0;
  return {
    labels: { [CONTROL_PLANE]: "", ...(reserved && { [NO_SERVICE_TRAFFIC]: "" }), ...labels },
    taints: taints ?? (reserved ? [{ key: CONTROL_PLANE, effect: "NoSchedule" }] : []),
  };
}

/** Cordons a node being removed. Like any taint of Quorate's, it is lifted if the removal is cancelled. */
const LEAVING: Taint = { key: "quorate/leaving", effect: "NoSchedule" };

/** Used instead of `spec.unschedulable`, so that a user's own cordon survives the upgrade. */
export const UPGRADING: Taint = { key: "quorate/upgrading", effect: "NoSchedule" };

export const hasLeavingTaint = (taints: readonly Taint[] = []): boolean =>
  taints.some(({ key }) => key === LEAVING.key);

export function wantedLabels(spec: FullSpec, node: NodeSpec & { readonly leaving?: unknown }): LabelsAndTaints {
  const { labels, taints } = roleLabels(spec, node);
  return { labels, taints: node.leaving ? [...taints, LEAVING] : taints };
}

export const wasRegistered = ({ annotations }: KubeNode): boolean => OWN_LABELS in annotations;

const identity = ({ key, effect }: Taint): string => `${key}:${effect}`;

/** Returns `undefined` if the Node needs no change. */
export function labelsPatch(
  wanted: LabelsAndTaints,
  node?: Pick<KubeNode, "labels" | "annotations" | "taints">,
): NodePatch | undefined {
  const annotations = {
    [OWN_LABELS]: Object.keys(wanted.labels).sort().join(","),
    [OWN_TAINTS]: wanted.taints.map(identity).sort().join(","),
  };
  const owned = (annotation: string): string[] => node?.annotations[annotation]?.split(",").filter(Boolean) ?? [];
  const inPlace =
    Object.entries(annotations).every(([key, value]) => node?.annotations[key] === value) &&
    Object.entries(wanted.labels).every(([key, value]) => node?.labels[key] === value) &&
    wanted.taints.every((taint) =>
      node?.taints.some((has) => identity(has) === identity(taint) && (has.value ?? "") === (taint.value ?? "")),
    );
  if (inPlace) return undefined;

  const ours = new Set([...owned(OWN_TAINTS), ...wanted.taints.map(identity)]);
  return {
    labels: { ...Object.fromEntries(owned(OWN_LABELS).map((key) => [key, null])), ...wanted.labels },
    annotations,
    taints: [...(node?.taints ?? []).filter((taint) => !ours.has(identity(taint))), ...wanted.taints],
  };
}

/** The labels and taints that a node's spec entry needs, so that its Node keeps those that Quorate manages. */
export function labelsOn(spec: FullSpec, entry: NodeSpec, node: KubeNode): Pick<NodeSpec, "labels" | "taints"> {
  const usual = roleLabels(spec, { ...entry, labels: undefined, taints: undefined });
  const isOwn = (annotation: string, name: string): boolean =>
    !!node.annotations[annotation]?.split(",").includes(name);
  const labels = Object.entries(node.labels).filter(([key]) => isOwn(OWN_LABELS, key) && !(key in usual.labels));
  const taints = node.taints
    .filter((taint) => taint.key === CONTROL_PLANE || isOwn(OWN_TAINTS, identity(taint)))
    .filter(({ key }) => key !== LEAVING.key && key !== UPGRADING.key)
    .map(({ key, value, effect }) => ({ key, ...(value && { value }), effect }));
  return {
    ...(labels.length > 0 && { labels: Object.fromEntries(labels) }),
    ...(taints.map(identity).join() !== usual.taints.map(identity).join() && { taints }),
  };
}
