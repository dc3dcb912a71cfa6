// Waits for a restarted node. The API's Ready for it and its pods may date from before the restart, so is not enough.
import { type Call, waitFor } from "@quorate/sdk/internal";
import type { KubeClient } from "../clients/kube/client.ts";
import { assertDnsEndpointsCurrent } from "../clients/kube/dns-pods.ts";
import { findNode } from "../clients/kube/nodes.ts";
import { UPGRADING } from "../cluster/labels.ts";
import type { ClusterNode } from "../cluster/record-access.ts";
import { type BrokenParts, brokenPartsIn } from "../observe/baseline.ts";
import { awaitDns, awaitServices } from "../observe/services.ts";
import { lastError } from "../session/components.ts";
import type { Session } from "../session/session.ts";
import { exec, fieldsOf, script } from "../session/shell.ts";
import { register } from "./node.ts";
import runningScript from "./running.sh";
import { awaitControllers, awaitServer } from "./server.ts";

interface Pod {
  readonly metadata: {
    readonly name: string;
    readonly labels?: Record<string, string>;
    readonly deletionTimestamp?: string;
  };
  readonly status: {
    readonly podIP?: string;
    readonly containerStatuses?: readonly {
      ready: boolean;
      containerID?: string;
      state: { waiting?: { reason?: string } };
    }[];
  };
}

class PodNotReady extends Error {
  readonly component: string;

  constructor({ metadata: { name, labels }, status }: Pod) {
    const waiting = status.containerStatuses?.[0]?.state.waiting?.reason;
    super(`${name} is not ready${waiting ? `: ${waiting}` : ""}`);
    this.component = labels?.["k8s-app"] === "kube-dns" ? "coredns" : "kube-proxy";
  }
}

async function renewedAt(kube: KubeClient, node: string, signal: AbortSignal): Promise<number> {
  const path = `/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases/${node}`;
  return Date.parse((await kube.get<{ spec: { renewTime: string } }>(path, signal)).spec.renewTime);
}

/** The node's kube-proxy and CoreDNS pods. Finished and terminating ones are skipped, since they get replaced. */
async function systemPods(kube: KubeClient, node: string, excused: BrokenParts, signal: AbortSignal): Promise<Pod[]> {
  if (excused.includes("Services")) return [];
  const query = new URLSearchParams({
    labelSelector: excused.includes("DNS") ? "k8s-app=kube-proxy" : "k8s-app in (kube-dns,kube-proxy)",
    fieldSelector: `spec.nodeName=${node},status.phase!=Failed,status.phase!=Succeeded`,
  });
  const { items } = await kube.get<{ items: Pod[] }>(`/api/v1/namespaces/kube-system/pods?${query}`, signal);
  return items.filter(({ metadata }) => !metadata.deletionTimestamp);
}

interface Report {
  readonly networked: boolean;
  readonly cordoned: boolean;
  readonly excused: BrokenParts;
}

async function assertReported(session: Session, name: string, call: Call): Promise<Report> {
  const { signal } = call;
  const { spec } = session.record;
  const kube = await session.anyKube(signal);
  const facts = fieldsOf(await exec(session, name, script("Listing containers", runningScript), call));
  const since = Number(facts.find(([field]) => field === "since")?.[1]) * 1000;
  if ((await renewedAt(kube, name, signal)) < since) throw new Error("its kubelet has not reported since it started");

  const excused = await brokenPartsIn(session.record, kube, signal);
  const running = new Set(facts.map(([, id]) => `containerd://${id}`));
  const pods = await systemPods(kube, name, excused, signal);
  const late = pods.find(
    ({ status }) =>
      !status.containerStatuses?.every(({ ready, containerID = "" }) => ready && running.has(containerID)),
  );
  if (late) throw new PodNotReady(late);
  if (pods.length > 0) await assertDnsEndpointsCurrent(kube, pods, signal);

  const node = await findNode(kube, name, signal);
  const awaitsNetwork = node?.condition === "no-network" && spec.network.cni === "none" && !spec.manifests?.length;
  if (node?.condition !== "ready" && !awaitsNetwork) throw new Error(node?.message ?? "it has no Node");
  return { networked: !awaitsNetwork, cordoned: node.taints.some(({ key }) => key === UPGRADING.key), excused };
}

export async function awaitControlPlane(session: Session, server: ClusterNode, call: Call): Promise<void> {
  await awaitServer(session, server, call);
  await awaitControllers(session, server.name, call);
}

/** Waits for the restarted kubelet to report, then for Services and DNS, unless they were broken or removed before. */
export async function awaitRestartedNode(session: Session, node: ClusterNode, call: Call): Promise<void> {
  const { name } = node;
  let latePod: string | undefined;
  const probe = (): Promise<Report> =>
    assertReported(session, name, call).catch((error: unknown) => {
      latePod = error instanceof PodNotReady ? error.component : undefined;
      throw error;
    });
  const { networked, cordoned, excused } = await waitFor(`the Node ${name} to be Ready`, call, probe, {
    everyMs: 500 * session.timeoutScale,
    explain: (signal) => lastError(session, name, latePod ?? "kubelet", signal),
  });
  if (networked && !excused.includes("Services")) await awaitServices(session, name, call);
  // Uncordon before waiting for DNS, since CoreDNS may fit on no other node.
  if (cordoned) await register(session, node, call);
  if (networked && !excused.includes("DNS") && session.record.installed.includes("dns"))
    await awaitDns(session, name, call);
}
