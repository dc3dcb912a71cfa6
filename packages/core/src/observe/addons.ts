// Whether the add-ons work.
import type { AddonName } from "@quorate/sdk/internal";
import { ifNotFound, type KubeClient } from "../clients/kube/client.ts";
import { whyPodsWait } from "../clients/kube/pods.ts";
import { APPS, assertRolledOut, runsPods } from "../clients/kube/workloads.ts";
import { OUTLINES } from "../cluster/addons.ts";
import { type Condition, fault } from "../cluster/conditions.ts";
import { type KubeNode, notReady } from "../cluster/observation.ts";
import type { ClusterRecord } from "../cluster/record.ts";

interface Offered {
  readonly status?: { readonly conditions?: readonly { type: string; status: string; message?: string }[] };
}

const nameIn = (path: string): string => path.split("/").slice(-2).join("/");

/** A node that is down has its own problem, and its pods do not count against an add-on. */
export async function addonCondition(
  kube: KubeClient,
  { spec }: ClusterRecord,
  name: AddonName,
  nodes: ReadonlyMap<string, KubeNode>,
  signal: AbortSignal,
): Promise<Condition> {
  const { namespace, workloads, offers } = OUTLINES[name];
  const down = notReady(nodes).length;
  if (down === nodes.size) return { ok: true };
  const paths = workloads.map((workload) => `${APPS}/namespaces/${namespace}/${workload}`);
  for (const path of paths)
    if (!(await runsPods(kube, path, signal))) return fault("AddonMissing", `${nameIn(path)} is gone, or has no pods`);
  let unavailable: string | undefined;
  for (const path of offers?.(spec) ?? []) {
    const found = await kube.get<Offered>(path, signal).catch(ifNotFound);
    if (!found) return fault("AddonMissing", `${nameIn(path)} is gone`);
    const available = found.status?.conditions?.find(({ type }) => type === "Available");
    if (path.includes("/apiservices/") && available?.status !== "True")
      unavailable = `its API is not available: ${available?.message ?? "it is starting"}`;
  }
  for (const path of paths) {
    const spared = path.includes("/daemonsets/") || name === "metrics" ? down : 0;
    const counts = await assertRolledOut(kube, path, spared, signal).catch((error: Error) => error.message);
    if (counts) return fault("AddonNotReady", (await whyPodsWait(kube, namespace, signal)) ?? counts);
  }
  return unavailable ? fault("AddonNotReady", unavailable) : { ok: true };
}
