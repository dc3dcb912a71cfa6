import { ifNotFound, type KubeClient } from "./client.ts";
import { listNodes } from "./nodes.ts";
import { isReady, type Pod, whyNotReady } from "./pods.ts";
import { COREDNS } from "./workloads.ts";

const PODS = "/api/v1/namespaces/kube-system/pods";

export async function dnsPods(kube: KubeClient, signal: AbortSignal): Promise<Pod[]> {
  const { items } = await kube.get<{ items: Pod[] }>(`${PODS}?labelSelector=k8s-app%3Dkube-dns`, signal);
  return items.filter(({ metadata }) => !metadata.deletionTimestamp);
}

export class DnsNotReady extends Error {
  constructor(
    message: string,
    readonly node?: string,
  ) {
    super(message);
  }
}

export async function assertDnsPodsReady(kube: KubeClient, signal: AbortSignal): Promise<void> {
  // The user may have replaced CoreDNS with other pods.
  const deployment = await kube.get<{ spec: { replicas: number } }>(COREDNS, signal).catch(ifNotFound);
  const wanted = Math.max(1, deployment?.spec.replicas ?? 1);
  const pods = await dnsPods(kube, signal);
  if (pods.filter(isReady).length >= wanted) return;
  // While a Node is NotReady, its pod may never become ready, so one ready pod is enough.
  const nodes = pods.some(isReady) ? [...(await listNodes(kube, signal)).values()] : [];
  if (nodes.some(({ condition }) => condition === "not-ready")) return;
  const unready = pods.find((pod) => !isReady(pod));
  if (!unready) throw new DnsNotReady(`it has ${pods.length} of ${wanted} pods`);
  throw new DnsNotReady(
    `${unready.metadata.name} is not ready: ${whyNotReady(unready) ?? "it is pending"}`,
    unready.spec.nodeName,
  );
}

/** A cluster that began with one node has all DNS pods there. Deletes one, whose replacement prefers another node. */
export async function spreadDnsPods(kube: KubeClient, signal: AbortSignal): Promise<void> {
  const [first, ...others] = await dnsPods(kube, signal);
  const crowded =
    first && others.length > 0 && others.every((pod) => isReady(pod) && pod.spec.nodeName === first.spec.nodeName);
  if (crowded) await kube.send({ method: "DELETE", path: `${PODS}/${first.metadata.name}` }, signal).catch(ifNotFound);
}

const SLICES = "/apis/discovery.k8s.io/v1/namespaces/kube-system/endpointslices";

interface Slice {
  readonly endpoints?:
    | readonly { readonly addresses: readonly string[]; readonly targetRef?: { name: string } }[]
    | null;
}

/**
 * A restarted pod may get a new address. Until a controller manager holds the leader lease and updates the
 * EndpointSlice, the DNS Service still sends some lookups to the old one.
 */
export async function assertDnsEndpointsCurrent(
  kube: KubeClient,
  pods: readonly { metadata: { name: string }; status: { podIP?: string } }[],
  signal: AbortSignal,
): Promise<void> {
  const query = new URLSearchParams({ labelSelector: "kubernetes.io/service-name=kube-dns" });
  const { items } = await kube.get<{ items: Slice[] }>(`${SLICES}?${query}`, signal);
  const endpoints = items.flatMap((slice) => slice.endpoints ?? []);
  for (const { metadata, status } of pods) {
    const addresses = endpoints.flatMap((each) => (each.targetRef?.name === metadata.name ? each.addresses : []));
    if (status.podIP && addresses.length > 0 && !addresses.includes(status.podIP))
      throw new Error(`the DNS Service still has an earlier address of ${metadata.name}`);
  }
}
