// Applies an add-on's objects, and finds them again in a cluster whose record is lost.
import { ADDON_IMAGES, ADDON_NAMES, type AddonName, addons, parseJson, z } from "@quorate/sdk/internal";
import { ifNotFound, type KubeClient } from "../clients/kube/client.ts";
import { applyManifests } from "../clients/kube/manifests.ts";
import { listNodes } from "../clients/kube/nodes.ts";
import { ADDON_LABEL, addonDigest, CHANGING, OUTLINES, STORAGE_CLASSES, storageClassOf } from "../cluster/addons.ts";
import { nodeAddresses } from "../cluster/addresses.ts";
import type { Manifest } from "../cluster/content.ts";
import { notReady } from "../cluster/observation.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { addonApplied } from "../cluster/transitions/setup.ts";
import type { StepCall } from "../session/action.ts";
import type { Session } from "../session/session.ts";
import { controlPlaneMetrics } from "./components/control-plane-metrics.ts";
import { ingress } from "./components/ingress.ts";
import { loadBalancer } from "./components/load-balancer.ts";
import { metrics } from "./components/metrics.ts";
import { networkPolicy } from "./components/network-policy.ts";
import { type Component, type Context, type KubeObject, object } from "./components/objects.ts";
import { storage } from "./components/storage.ts";
import { chosen, pinnedOn, withoutDigest } from "./images.ts";
import { poolOf } from "./pool.ts";

const COMPONENTS = { networkPolicy, storage, loadBalancer, ingress, metrics, controlPlaneMetrics } as Record<
  AddonName,
  Component
>;

/** On an add-on's namespace: its key in the spec, and its digest. */
const APPLIED = "quorate/applied";
const appliedSchema = z.object({ addons, digest: z.string() });

export async function objectsOf(name: AddonName, context: Context): Promise<KubeObject[]> {
  const { record, namespace } = context;
  const { level, objects } = COMPONENTS[name];
  const applied = { addons: { [name]: record.spec.addons?.[name] }, digest: addonDigest(record, name) };
  const labels = { "pod-security.kubernetes.io/enforce": level };
  const home = object("v1", "Namespace", {
    name: namespace,
    labels,
    annotations: { [APPLIED]: JSON.stringify(applied) },
  });
  return [home, ...(await objects(context))].map((each) => ({
    ...each,
    metadata: { ...each.metadata, labels: { ...each.metadata.labels, [ADDON_LABEL]: name } },
  }));
}

function asManifest(each: KubeObject): Manifest {
  const { apiVersion, kind, metadata } = each;
  return { apiVersion, kind, name: metadata.name, namespace: metadata.namespace, text: JSON.stringify(each) };
}

export async function installAddon(session: Session, name: AddonName, call: StepCall): Promise<void> {
  const { signal } = call;
  const { namespace } = OUTLINES[name];
  const server = await session.readyServer(signal);
  const kube = session.kube(server);
  const pinned = await pinnedOn(session, server, call);
  // An imported image has lost the digest that it was fetched by.
  const images = Object.entries(ADDON_IMAGES[name]).map(([part, image]) => [
    part,
    withoutDigest(chosen(image, pinned)),
  ]);
  const objects = await objectsOf(name, {
    record: session.record,
    namespace,
    images: Object.fromEntries(images),
    down: notReady(await listNodes(kube, signal)).length,
    otherClasses: async () =>
      (await kube.get<{ items: KubeObject[] }>(`${STORAGE_CLASSES}?labelSelector=!${ADDON_LABEL}`, signal)).items,
    warn: call.warn,
    addressOf: (node) => nodeAddresses(session.record.spec, session.machine(node))[0] ?? "",
    pool: () => poolOf(session, server, call),
    async secret(secret, make) {
      const path = `/api/v1/namespaces/${namespace}/secrets/${secret}`;
      const found = await kube.get<{ data?: object }>(path, signal).catch(ifNotFound);
      const kept = Object.entries(found?.data ?? {}).map(([key, value]) => [key, atob(value)]);
      return kept.length > 0 ? Object.fromEntries(kept) : make();
    },
  });
  await session.commit(addonApplied(name, CHANGING));
  await applyManifests(() => session.anyKube(signal), objects.map(asManifest), call);
  if (name !== "storage") return;
  // A class under an earlier `className` would be a second default.
  const earlier = `labelSelector=${ADDON_LABEL}&fieldSelector=metadata.name!=${storageClassOf(session.record.spec)}`;
  await kube.send({ method: "DELETE", path: `${STORAGE_CLASSES}?${earlier}` }, signal);
}

/** The record with the add-ons that run, and no others. */
export async function withFoundAddons(record: ClusterRecord, kube: KubeClient, signal: AbortSignal) {
  let found: ClusterRecord = { ...record, spec: { ...record.spec, addons: undefined } };
  for (const name of ADDON_NAMES) {
    type Namespace = { metadata: { annotations?: Record<string, string> } };
    const home = await kube.get<Namespace>(`/api/v1/namespaces/${OUTLINES[name].namespace}`, signal).catch(ifNotFound);
    const applied = appliedSchema.safeParse(parseJson(home?.metadata.annotations?.[APPLIED] ?? "")).data;
    if (!applied) continue;
    const spec = { ...found.spec, addons: { ...found.spec.addons, [name]: applied.addons[name] } };
    found = { ...found, spec, addons: { ...found.addons, [name]: applied.digest } };
  }
  return found;
}
