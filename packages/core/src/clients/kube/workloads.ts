// Deployments, DaemonSets and StatefulSets: changing their pods, and waiting until that is done.
import { ifNotFound, type KubeClient, listAll } from "./client.ts";

interface Workload {
  readonly metadata: { readonly name: string; readonly namespace: string; readonly generation: number };
  readonly spec: {
    readonly replicas?: number;
    readonly template: {
      readonly spec: {
        readonly automountServiceAccountToken?: boolean;
        readonly containers: readonly { readonly name: string; readonly image: string }[];
      };
    };
  };
  readonly status: Readonly<Record<string, number | undefined>>;
}

export const APPS = "/apis/apps/v1";

export const KUBE_PROXY = `${APPS}/namespaces/kube-system/daemonsets/kube-proxy`;
export const COREDNS = `${APPS}/namespaces/kube-system/deployments/coredns`;

export const findWorkload = (kube: KubeClient, path: string, signal: AbortSignal): Promise<Workload | undefined> =>
  kube.get<Workload>(path, signal).catch(ifNotFound);

/** Patches the pod template, if the workload exists. Repeating a patch restarts nothing. */
export async function changePods(kube: KubeClient, path: string, template: object, signal: AbortSignal): Promise<void> {
  const [body, contentType] = [JSON.stringify({ spec: { template } }), "application/strategic-merge-patch+json"];
  await kube.send({ method: "PATCH", path, contentType, body }, signal).catch(ifNotFound);
}

export const imageOf = async (kube: KubeClient, path: string, signal: AbortSignal): Promise<string | undefined> =>
  (await findWorkload(kube, path, signal))?.spec.template.spec.containers[0]?.image;

/** False for one that was deleted, scaled to nothing, or given a selector that no node matches. */
export function hasPods(found: Workload | undefined): found is Workload {
  if (!found) return false;
  const { metadata, spec, status } = found;
  const counted = status.observedGeneration === metadata.generation;
  return (spec.replicas ?? (counted ? status.desiredNumberScheduled : undefined)) !== 0;
}

export const runsPods = async (kube: KubeClient, path: string, signal: AbortSignal): Promise<boolean> =>
  hasPods(await findWorkload(kube, path, signal));

/** The API paths of all workloads whose pods may mount the cluster's CA with their service account token. */
export async function* apiClients(kube: KubeClient, signal: AbortSignal): AsyncGenerator<string> {
  for (const kind of ["daemonsets", "deployments", "statefulsets"])
    for await (const { metadata, spec } of listAll<Workload>(kube, `${APPS}/${kind}`, signal))
      if (spec.template.spec.automountServiceAccountToken !== false)
        yield `${APPS}/namespaces/${metadata.namespace}/${kind}/${metadata.name}`;
}

/** For a Deployment or DaemonSet. Up to `mayBeUnready` of its pods need be neither new nor ready. */
export function whyNotRolledOut({ metadata, spec, status }: Workload, mayBeUnready: number): string | undefined {
  const wanted = spec.replicas ?? status.desiredNumberScheduled ?? 0;
  const updated = status.updatedReplicas ?? status.updatedNumberScheduled ?? 0;
  const ready = status.availableReplicas ?? status.numberAvailable ?? 0;
  const settled = status.observedGeneration === metadata.generation && (status.replicas ?? wanted) === wanted;
  if (settled && Math.min(updated, ready) >= wanted - mayBeUnready) return undefined;
  return `${metadata.name} has ${updated} new and ${ready} ready pods of ${wanted}`;
}

/** A workload that does not exist passes. */
export async function assertRolledOut(
  kube: KubeClient,
  path: string,
  mayBeUnready: number,
  signal: AbortSignal,
): Promise<void> {
  const found = await findWorkload(kube, path, signal);
  const why = found && whyNotRolledOut(found, mayBeUnready);
  if (why) throw new Error(why);
}
