// Whether the add-ons work.
import type { AddonName } from "@quorate/sdk/internal";
import { ifNotFound, type KubeClient } from "../clients/kube/client.ts";
import { whyPodsWait } from "../clients/kube/pods.ts";
import { APPS, findWorkload, hasPods, whyNotRolledOut } from "../clients/kube/workloads.ts";
import { nameIn, OUTLINES } from "../cluster/addons.ts";
import { type Condition, fault } from "../cluster/conditions.ts";
import { type KubeNode, notReady } from "../cluster/observation.ts";
import type { ClusterRecord } from "../cluster/record.ts";

interface Offered {
  readonly status?: { readonly conditions?: readonly { type: string; status: string; message?: string }[] };
}

/** A node that is down has its own problem, and its pods do not count against an add-on. */
export async function addonCondition(
  kube: KubeClient,
  { spec }: ClusterRecord,
  name: AddonName,
  nodes: ReadonlyMap<string, KubeNode>,
  signal: AbortSignal,
): Promise<Condition> {
  const { namespace, workloads, hasSpare, offers } = OUTLINES[name];
  const down = notReady(nodes).length;
  if (down === nodes.size) return { ok: true };
  let late: string | undefined;
  for (const workload of workloads) {
    const found = await findWorkload(kube, `${APPS}/namespaces/${namespace}/${workload}`, signal);
    if (!hasPods(found)) return fault("AddonMissing", `${workload} is gone, or has no pods`);
    late ??= whyNotRolledOut(found, hasSpare || workload.startsWith("daemonsets/") ? down : 0);
  }
  let unavailable: string | undefined;
  for (const path of offers?.(spec) ?? []) {
    const found = await kube.get<Offered>(path, signal).catch(ifNotFound);
    if (!found) return fault("AddonMissing", `${nameIn(path)} is gone`);
    const available = found.status?.conditions?.find(({ type }) => type === "Available");
    if (path.includes("/apiservices/") && available?.status !== "True")
      unavailable = `its API is not available: ${available?.message ?? "it is starting"}`;
  }
  if (late) return fault("AddonNotReady", (await whyPodsWait(kube, namespace, signal)) ?? late);
  return unavailable ? fault("AddonNotReady", unavailable) : { ok: true };
}
