import { type Call, waitFor } from "@quorate/sdk/internal";
import { ifNotFound, type KubeClient, KubeError, podsOn } from "./client.ts";

interface Pod {
  readonly metadata: {
    readonly name: string;
    readonly namespace: string;
    readonly deletionTimestamp?: string;
    readonly ownerReferences?: readonly { readonly kind: string }[];
  };
}

/** A static pod's mirror is owned by its Node. */
const staysWithNode = ({ metadata }: Pod): boolean =>
  metadata.ownerReferences?.some(({ kind }) => kind === "DaemonSet" || kind === "Node") ?? false;

/** Gives what the pod still waits for. */
async function evict(
  kube: KubeClient,
  { metadata: { name, namespace, deletionTimestamp } }: Pod,
  signal: AbortSignal,
): Promise<string> {
  const body = JSON.stringify({ apiVersion: "policy/v1", kind: "Eviction", metadata: { name, namespace } });
  try {
    if (!deletionTimestamp)
      await kube
        .send({ method: "POST", path: `/api/v1/namespaces/${namespace}/pods/${name}/eviction`, body }, signal)
        .catch(ifNotFound);
    return `${namespace}/${name} is ending`;
  } catch (error) {
    if (!(error instanceof KubeError)) throw error;
    return `${namespace}/${name} stays: ${error.message}`;
  }
}

/**
 * Evicts, and so honours disruption budgets, until the node has no pods of its own or the step's time is up. A node that
 * `stays` keeps the pods that nothing would make again.
 */
export function drainNode(anyKube: () => Promise<KubeClient>, node: string, stays: boolean, call: Call): Promise<void> {
  const goes = (pod: Pod): boolean => !staysWithNode(pod) && !(stays && !pod.metadata.ownerReferences?.length);
  const probe = async (): Promise<void> => {
    const kube = await anyKube();
    const { items } = await kube.get<{ items: Pod[] }>(podsOn(node), call.signal);
    const waits = await Promise.all(items.filter(goes).map((pod) => evict(kube, pod, call.signal)));
    const held = waits.filter((wait) => wait.includes(" stays: "));
    if (waits.length > 0) throw new Error((held.length > 0 ? held : waits).slice(0, 3).join("; "));
  };
  return waitFor(`the pods to leave ${node}`, call, probe, { everyMs: 1000 });
}
