// Waiting for a node that has been down. The API still says that it and its pods are Ready, so that alone proves nothing.
import { type Call, waitFor } from "@quorate/sdk/internal";
import type { ClusterNode } from "../cluster/record.ts";
import type { KubeClient } from "../kube/client.ts";
import { findNode } from "../kube/nodes.ts";
import { lastError } from "../machine/components.ts";
import { awaitDns, awaitServices } from "../machine/services.ts";
import type { Session } from "../machine/session.ts";
import { fieldsOf, look, script } from "../machine/shell.ts";
import runningScript from "./running.sh";
import { awaitControllers, awaitServer } from "./server.ts";

interface Pod {
  readonly metadata: { readonly name: string; readonly deletionTimestamp?: string };
  readonly status: { readonly containerStatuses?: readonly { ready: boolean; containerID?: string }[] };
}

async function renewedAt(kube: KubeClient, node: string, signal: AbortSignal): Promise<number> {
  const path = `/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases/${node}`;
  return Date.parse((await kube.get<{ spec: { renewTime: string } }>(path, signal)).spec.renewTime);
}

/** The pods that Services and DNS rest on. One that has failed for good has a successor. */
async function systemPods(kube: KubeClient, node: string, signal: AbortSignal): Promise<Pod[]> {
  const query = new URLSearchParams({
    labelSelector: "k8s-app in (kube-dns,kube-proxy)",
    fieldSelector: `spec.nodeName=${node},status.phase!=Failed,status.phase!=Succeeded`,
  });
  const { items } = await kube.get<{ items: Pod[] }>(`/api/v1/namespaces/kube-system/pods?${query}`, signal);
  return items.filter(({ metadata }) => !metadata.deletionTimestamp);
}

/** Gives whether the node has a pod network. */
async function assertReported(session: Session, name: string, call: Call): Promise<boolean> {
  const { signal } = call;
  const { spec } = session.record;
  const kube = await session.anyKube(signal);
  const facts = fieldsOf(await look(session, name, script("Listing containers", runningScript), call));
  const since = Number(facts.find(([field]) => field === "since")?.[1]) * 1000;
  if ((await renewedAt(kube, name, signal)) < since) throw new Error("its kubelet has not reported since it started");

  const running = new Set(facts.map(([, id]) => `containerd://${id}`));
  const late = (await systemPods(kube, name, signal)).find(
    ({ status }) =>
      !status.containerStatuses?.every(({ ready, containerID = "" }) => ready && running.has(containerID)),
  );
  if (late) throw new Error(`${late.metadata.name} is not ready`);

  const node = await findNode(kube, name, signal);
  const awaitsNetwork = node?.condition === "no-network" && spec.network.cni === "none" && !spec.manifests?.length;
  if (node?.condition !== "ready" && !awaitsNetwork) throw new Error(node?.reason ?? "it has no Node");
  return !awaitsNetwork;
}

export async function awaitControlPlane(session: Session, server: ClusterNode, call: Call): Promise<void> {
  await awaitServer(session, server, call);
  await awaitControllers(session, server.name, call);
}

/** Until this run of the kubelet has reported, and Services and DNS work on the node. */
export async function awaitComeback(session: Session, name: string, call: Call): Promise<void> {
  const networked = await waitFor(`the Node ${name} to be Ready`, call, () => assertReported(session, name, call), {
    everyMs: 500 * session.patience,
    explain: (signal) => lastError(session, name, "kubelet", signal),
  });
  if (!networked) return;
  await awaitServices(session, name, call);
  if (session.record.installed.includes("dns")) await awaitDns(session, name, call);
}
