// Removes an add-on's objects, and what it has left on Services and on the nodes. Volumes stay.
import { type AddonName, waitFor } from "@quorate/sdk/internal";
import pLimit from "p-limit";
import { ifNotFound, type KubeClient, listAll, MERGE_PATCH } from "../clients/kube/client.ts";
import { listNodes } from "../clients/kube/nodes.ts";
import { ADDON_LABEL, CHANGING, OUTLINES } from "../cluster/addons.ts";
import { notReady } from "../cluster/observation.ts";
import { addonApplied, addonRemoved } from "../cluster/transitions/setup.ts";
import type { StepCall } from "../session/action.ts";
import { MACHINES_AT_ONCE, type Session } from "../session/session.ts";
import { change, script } from "../session/shell.ts";
import { RBAC } from "./components/objects.ts";
import openFirewallScript from "./open-firewall.sh";

/** Where add-ons have objects outside their namespaces. The APIService is first: a dead one keeps a namespace from going. */
const COLLECTIONS = [
  "apiregistration.k8s.io/v1/apiservices",
  "apiextensions.k8s.io/v1/customresourcedefinitions",
  "networking.k8s.io/v1/ingressclasses",
  "storage.k8s.io/v1/storageclasses",
  `${RBAC}/v1/clusterrolebindings`,
  `${RBAC}/v1/clusterroles`,
  `${RBAC}/v1/namespaces/kube-system/rolebindings`,
];

/** Only its kubelet ends a pod, so one on a node that is down would keep the namespace for ever. */
async function deleteStrandedPods(kube: KubeClient, namespace: string, signal: AbortSignal): Promise<void> {
  for (const { name } of notReady(await listNodes(kube, signal))) {
    const path = `/api/v1/namespaces/${namespace}/pods?fieldSelector=spec.nodeName%3D${name}&gracePeriodSeconds=0`;
    await kube.send({ method: "DELETE", path }, signal);
  }
}

async function assertDeleted(kube: KubeClient, name: AddonName, signal: AbortSignal): Promise<void> {
  type Namespace = { status: { conditions?: { status: string; message: string }[] } };
  const path = `/api/v1/namespaces/${OUTLINES[name].namespace}`;
  const left = await kube.send<Namespace>({ method: "DELETE", path }, signal).catch(ifNotFound);
  if (!left) return;
  await deleteStrandedPods(kube, OUTLINES[name].namespace, signal);
  throw new Error(left.status.conditions?.find(({ status }) => status === "True")?.message ?? "it is ending");
}

/** A Service would go on showing an address at which nothing answers. */
async function withdrawAddresses(kube: KubeClient, signal: AbortSignal): Promise<void> {
  type Service = { metadata: { name: string; namespace: string; annotations?: Record<string, string> } };
  const body = JSON.stringify({ status: { loadBalancer: { ingress: null } } });
  for await (const { metadata } of listAll<Service>(kube, "/api/v1/services", signal)) {
    const path = `/api/v1/namespaces/${metadata.namespace}/services/${metadata.name}/status`;
    if (metadata.annotations?.["metallb.io/ip-allocated-from-pool"])
      await kube.send({ method: "PATCH", path, contentType: MERGE_PATCH, body }, signal).catch(ifNotFound);
  }
}

/** kube-router's rules outlive it, and would come to block pods that get an earlier one's address. */
async function openFirewalls(session: Session, call: StepCall): Promise<void> {
  const running = session.record.nodes.filter(({ name }) => session.isRunning(name));
  await pLimit(MACHINES_AT_ONCE).map(running, ({ name }) =>
    change(session, name, script("Removing the rules of NetworkPolicies", openFirewallScript), call),
  );
  for (const { name, state } of session.machines.values())
    if (state === "unreachable") call.warn(`${name} keeps the rules of NetworkPolicies. When it is back, reboot it.`);
}

export async function removeAddon(session: Session, name: AddonName, call: StepCall): Promise<void> {
  const { signal } = call;
  const kube = await session.anyKube(signal);
  await session.commit(addonApplied(name, CHANGING));
  const query = new URLSearchParams({ labelSelector: `${ADDON_LABEL}=${name}` });
  for (const collection of COLLECTIONS)
    await kube.send({ method: "DELETE", path: `/apis/${collection}?${query}` }, signal);
  const probe = async (): Promise<void> => assertDeleted(await session.anyKube(signal), name, signal);
  await waitFor(`the namespace ${OUTLINES[name].namespace} to go`, call, probe, {
    everyMs: 500 * session.timeoutScale,
  });
  if (name === "loadBalancer") await withdrawAddresses(kube, signal);
  if (name === "networkPolicy") await openFirewalls(session, call);
  await session.commit(addonRemoved(name));
}
