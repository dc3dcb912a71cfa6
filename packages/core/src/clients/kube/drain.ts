import { type Call, type Taint, waitFor } from "@quorate/sdk/internal";
import { ifNotFound, type KubeClient, KubeError, podsOn } from "./client.ts";
import { listNodes } from "./nodes.ts";

interface Toleration extends Partial<Taint> {
  readonly operator?: string;
}

interface Pod {
  readonly metadata: {
    readonly name: string;
    readonly namespace: string;
    readonly uid: string;
    readonly labels?: Readonly<Record<string, string>>;
    readonly deletionTimestamp?: string;
    readonly finalizers?: readonly string[];
    readonly ownerReferences?: readonly { readonly kind: string; readonly controller?: boolean }[];
  };
  readonly spec?: {
    readonly volumes?: readonly { readonly emptyDir?: object }[];
    readonly tolerations?: readonly Toleration[];
    readonly nodeSelector?: Readonly<Record<string, string>>;
  };
  readonly status?: { readonly phase?: string };
}

const hasController = ({ metadata }: Pod): boolean =>
  metadata.ownerReferences?.some(({ controller }) => controller) ?? false;

/** A static pod's mirror is owned by its Node. */
const staysWithNode = ({ metadata }: Pod): boolean =>
  metadata.ownerReferences?.some(({ kind }) => kind === "DaemonSet" || kind === "Node") ?? false;

const hasEnded = ({ status }: Pod): boolean => status?.phase === "Succeeded" || status?.phase === "Failed";

/** The pod has ended, and only a finalizer keeps its object, perhaps forever. */
const lingers = (pod: Pod): boolean => hasEnded(pod) && !!pod.metadata.deletionTimestamp && !!pod.metadata.finalizers;

const isDns = ({ metadata }: Pod): boolean =>
  metadata.namespace === "kube-system" && metadata.labels?.["k8s-app"] === "kube-dns";

const tolerates = ({ key, operator, value = "", effect }: Toleration, taint: Taint): boolean =>
  (!effect || effect === taint.effect) &&
  (operator === "Exists" ? !key || key === taint.key : key === taint.key && value === (taint.value ?? ""));

async function canMove(kube: KubeClient, { spec }: Pod, from: string, signal: AbortSignal): Promise<boolean> {
  const { tolerations = [], nodeSelector = {} } = spec ?? {};
  const bars = (taint: Taint): boolean =>
    taint.effect !== "PreferNoSchedule" && !tolerations.some((toleration) => tolerates(toleration, taint));
  return [...(await listNodes(kube, signal)).values()].some(
    ({ name, condition, taints, labels }) =>
      name !== from &&
      condition === "ready" &&
      !taints.some(bars) &&
      Object.entries(nodeSelector).every(([key, value]) => labels[key] === value),
  );
}

/** A node that `stays` in the cluster keeps its pods that have no controller, since nothing would recreate them. */
async function podsToEvict(kube: KubeClient, node: string, stays: boolean, signal: AbortSignal): Promise<Pod[]> {
  const { items } = await kube.get<{ items: Pod[] }>(podsOn(node), signal);
  return items.filter((pod) => !staysWithNode(pod) && !lingers(pod) && (hasController(pod) || !stays));
}

function lossOf(pod: Pod): string[] {
  const { metadata, spec } = pod;
  if (metadata.deletionTimestamp || hasEnded(pod)) return [];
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

/** Returns the API's reason, if it refuses the eviction. */
async function evict(kube: KubeClient, { metadata }: Pod, signal: AbortSignal): Promise<string | undefined> {
  const { name, namespace, uid, deletionTimestamp } = metadata;
  if (deletionTimestamp) return undefined;
  const path = `/api/v1/namespaces/${namespace}/pods/${name}/eviction`;
  const body = JSON.stringify({
    apiVersion: "policy/v1",
    kind: "Eviction",
    metadata: { name, namespace },
    // A StatefulSet reuses the name for the replacement pod, which must not be evicted.
    deleteOptions: { preconditions: { uid } },
  });
  try {
    await kube.send({ method: "POST", path, body }, signal).catch(ifNotFound);
  } catch (error) {
    if (!(error instanceof KubeError)) throw error;
    return `${namespace}/${name} stays: ${error.message}`;
  }
}

/**
 * Evicts the pods that were on the node at the start, honouring disruption budgets, until they are gone or the step
 * times out. Later pods are left, since one that tolerates the cordon may return to the node each time. A node that
 * `stays` keeps CoreDNS if no other node would take it, or if `keepsDns` says that a new pod would not work.
 */
export function drainNode(
  anyKube: () => Promise<KubeClient>,
  node: string,
  stays: boolean,
  call: Call,
  keepsDns = false,
): Promise<void> {
  const choose = async (kube: KubeClient, pods: readonly Pod[]): Promise<Set<string>> => {
    const dns = pods.find(isDns);
    const spares = stays && dns && (keepsDns || !(await canMove(kube, dns, node, call.signal)));
    return new Set(pods.filter((pod) => !(spares && isDns(pod))).map(({ metadata }) => metadata.uid));
  };
  let atStart: ReadonlySet<string> | undefined;
  const probe = async (): Promise<void> => {
    const kube = await anyKube();
    const pods = await podsToEvict(kube, node, stays, call.signal);
    atStart ??= await choose(kube, pods);
    const left = pods.filter(({ metadata }) => atStart?.has(metadata.uid));
    const refused = (await Promise.all(left.map((pod) => evict(kube, pod, call.signal)))).filter(Boolean);
    const ending = left.map(({ metadata }) => `${metadata.namespace}/${metadata.name} is ending`);
    if (left.length > 0) throw new Error((refused.length > 0 ? refused : ending).slice(0, 3).join("; "));
  };
  return waitFor(`the pods to leave ${node}`, call, probe, { everyMs: 1000 });
}
