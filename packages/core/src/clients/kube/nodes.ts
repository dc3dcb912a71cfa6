import { type Family, familyOf, rangesIn, type Taint } from "@quorate/sdk/internal";
import { hasLeavingTaint, type LabelsAndTaints, labelsPatch } from "../../cluster/labels.ts";
import type { KubeNode } from "../../cluster/observation.ts";
import { errorMessageOf } from "../connection.ts";
import { ifNotFound, type KubeClient, listAll, MERGE_PATCH, podsOn } from "./client.ts";

interface WireNode {
  readonly metadata: {
    readonly name: string;
    readonly resourceVersion: string;
    readonly labels?: Record<string, string>;
    readonly annotations?: Record<string, string>;
  };
  readonly spec: { readonly podCIDR?: string; readonly podCIDRs?: string[]; readonly taints?: Taint[] };
  readonly status: {
    readonly conditions?: { type: string; status: string; message?: string }[];
    readonly addresses?: { type: string; address: string }[];
    readonly nodeInfo?: { readonly kubeletVersion: string };
  };
}

const NODES = "/api/v1/nodes";

function nodeOf({ metadata, spec, status }: WireNode): KubeNode {
  const { name, resourceVersion, labels = {}, annotations = {} } = metadata;
  const ready = status.conditions?.find(({ type }) => type === "Ready");
  const message = ready?.message ?? "its kubelet has not reported";
  const lacksNetwork = message.startsWith("container runtime network not ready");
  const condition = ready?.status === "True" ? "ready" : lacksNetwork ? "no-network" : "not-ready";
  const addressOf = (family: Family): string | undefined =>
    status.addresses?.find(({ type, address }) => type === "InternalIP" && familyOf(address) === family)?.address;
  return {
    name,
    resourceVersion,
    labels,
    annotations,
    taints: spec.taints ?? [],
    podCIDR: spec.podCIDRs?.join() ?? spec.podCIDR,
    kubeletVersion: status.nodeInfo?.kubeletVersion,
    address: addressOf("ipv4"),
    ipv6Address: addressOf("ipv6"),
    condition,
    message,
  };
}

export async function listNodes(kube: KubeClient, signal: AbortSignal): Promise<Map<string, KubeNode>> {
  const nodes = new Map<string, KubeNode>();
  for await (const item of listAll<WireNode>(kube, NODES, signal)) nodes.set(item.metadata.name, nodeOf(item));
  return nodes;
}

export async function findNode(kube: KubeClient, name: string, signal: AbortSignal): Promise<KubeNode | undefined> {
  const node = await kube.get<WireNode>(`${NODES}/${name}`, signal).catch(ifNotFound);
  return node && nodeOf(node);
}

/** Through the API server, as `kubectl logs` and `exec` do. */
export async function assertReachesKubelet(kube: KubeClient, name: string, signal: AbortSignal): Promise<void> {
  const response = await kube.connection.send({ method: "GET", path: `${NODES}/${name}/proxy/healthz` }, signal);
  if (response.status !== 200) throw new Error(`the API server cannot reach its kubelet: ${errorMessageOf(response)}`);
}

/**
 * A kubelet admits its first pods against the capacity of the Node that it finds, and never retries a static pod that
 * did not fit. Its first status report replaces these generous figures, and nothing is scheduled before that.
 */
const PLACEHOLDER_STATUS = { capacity: { cpu: "64", memory: "256Gi", "ephemeral-storage": "1Ti", pods: "110" } };

interface Registration extends LabelsAndTaints {
  readonly name: string;
  readonly podCIDR: string;
  readonly annotations: Readonly<Record<string, string>>;
}

/**
 * Creates or updates the Node. A kubelet reuses an existing Node, so creating it first means that it never lacks its
 * taints or its pod range. If the Node has changed since it was read, the write fails and can be retried.
 */
export async function registerNode(kube: KubeClient, wanted: Registration, signal: AbortSignal): Promise<void> {
  const node = await findNode(kube, wanted.name, signal);
  const patch = labelsPatch(wanted, node);
  if (!patch) return;
  const metadata = { labels: patch.labels, annotations: { ...wanted.annotations, ...patch.annotations } };
  // `unschedulable` is written only when the taint of a removal comes or goes, so that a user's own cordon stays.
  const cordon = hasLeavingTaint(wanted.taints);
  const podCIDRs = rangesIn(wanted.podCIDR);
  const spec = {
    taints: patch.taints,
    ...(cordon !== hasLeavingTaint(node?.taints) && { unschedulable: cordon }),
    ...(!node?.podCIDR && { podCIDR: podCIDRs[0], podCIDRs }),
  };
  const request = node
    ? {
        method: "PATCH",
        path: `${NODES}/${wanted.name}`,
        contentType: MERGE_PATCH,
        body: JSON.stringify({ metadata: { ...metadata, resourceVersion: node.resourceVersion }, spec }),
      }
    : {
        method: "POST",
        path: NODES,
        body: JSON.stringify({ metadata: { ...metadata, name: wanted.name }, spec, status: PLACEHOLDER_STATUS }),
      };
  await kube.send(request, signal);
}

/** Also deletes its pods, which Kubernetes would keep for a minute, or run on the next node of that name. */
export async function removeNode(kube: KubeClient, name: string, signal: AbortSignal): Promise<void> {
  const remove = (path: string) => kube.send({ method: "DELETE", path }, signal).catch(ifNotFound);
  await remove(`${NODES}/${name}`);
  type Pod = { metadata: { name: string; namespace: string } };
  const { items } = await kube.get<{ items: Pod[] }>(podsOn(name), signal);
  for (const { metadata } of items)
    await remove(`/api/v1/namespaces/${metadata.namespace}/pods/${metadata.name}?gracePeriodSeconds=0`);
}
