import { type Call, waitFor } from "@quorate/sdk/internal";
import { ifNotFound, type KubeClient, KubeError, podsOn } from "./client.ts";

interface Pod {
  readonly metadata: {
    readonly name: string;
    readonly namespace: string;
    readonly uid: string;
    readonly deletionTimestamp?: string;
    readonly ownerReferences?: readonly { readonly kind: string; readonly controller?: boolean }[];
  };
  readonly spec?: { readonly volumes?: readonly { readonly emptyDir?: object }[] };
  readonly status?: { readonly phase?: string };
}

const hasController = ({ metadata }: Pod): boolean =>
  metadata.ownerReferences?.some(({ controller }) => controller) ?? false;

/** A static pod's mirror is owned by its Node. */
const staysWithNode = ({ metadata }: Pod): boolean =>
  metadata.ownerReferences?.some(({ kind }) => kind === "DaemonSet" || kind === "Node") ?? false;

/** A node that `stays` keeps the pods that nothing would make again. */
async function podsToEvict(kube: KubeClient, node: string, stays: boolean, signal: AbortSignal): Promise<Pod[]> {
  const { items } = await kube.get<{ items: Pod[] }>(podsOn(node), signal);
  return items.filter((pod) => !staysWithNode(pod) && (hasController(pod) || !stays));
}

function lossOf(pod: Pod): string[] {
  const { metadata, spec, status } = pod;
  if (metadata.deletionTimestamp || status?.phase === "Succeeded" || status?.phase === "Failed") return [];
  const reasons = [
    ...(hasController(pod) ? [] : ["no controller"]),
    ...(spec?.volumes?.some(({ emptyDir }) => emptyDir) ? ["emptyDir"] : []),
  ];
  return reasons.length > 0 ? [`${metadata.namespace}/${metadata.name} (${reasons.join(", ")})`] : [];
}

/** What draining these nodes would destroy, such as "default/cache-0 (emptyDir)". */
export async function podsLostOn(
  kube: KubeClient,
  nodes: readonly string[],
  stays: boolean,
  signal: AbortSignal,
): Promise<string[]> {
  const pods = await Promise.all(nodes.map((node) => podsToEvict(kube, node, stays, signal)));
  return pods.flat().flatMap(lossOf).sort();
}

/** Gives what the pod still waits for. */
async function evict(
  kube: KubeClient,
  { metadata: { name, namespace, uid, deletionTimestamp } }: Pod,
  signal: AbortSignal,
): Promise<string> {
  const body = JSON.stringify({
    apiVersion: "policy/v1",
    kind: "Eviction",
    metadata: { name, namespace },
    // A StatefulSet gives the next pod the same name.
    deleteOptions: { preconditions: { uid } },
  });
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
 * Evicts, and so honours disruption budgets, until the pods that were there at the start have gone or the step's time is
 * up. Later ones are left, since a pod that tolerates the cordon may be replaced on the same node each time.
 */
export function drainNode(anyKube: () => Promise<KubeClient>, node: string, stays: boolean, call: Call): Promise<void> {
  let atStart: ReadonlySet<string> | undefined;
  const probe = async (): Promise<void> => {
    const kube = await anyKube();
    const pods = await podsToEvict(kube, node, stays, call.signal);
    atStart ??= new Set(pods.map(({ metadata }) => metadata.uid));
    const left = pods.filter(({ metadata }) => atStart?.has(metadata.uid));
    const waits = await Promise.all(left.map((pod) => evict(kube, pod, call.signal)));
    const held = waits.filter((wait) => wait.includes(" stays: "));
    if (waits.length > 0) throw new Error((held.length > 0 ? held : waits).slice(0, 3).join("; "));
  };
  return waitFor(`the pods to leave ${node}`, call, probe, { everyMs: 1000 });
}
