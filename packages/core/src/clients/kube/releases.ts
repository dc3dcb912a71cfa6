// Helm keeps each revision of a release in a Secret. Only their labels are read here.
import type { Release } from "../../cluster/charts.ts";
import { ifNotFound, type KubeClient, listAll } from "./client.ts";
import { onlyMetadata } from "./secrets.ts";

const OWNER = "quorate/cluster";
const DIGEST = "quorate/digest";
/** An upgrade by hand inherits the labels, but has another number. */
const REVISION = "quorate/revision";

interface Revision {
  readonly metadata: { readonly namespace: string; readonly labels: Readonly<Record<string, string>> };
}

/** For Helm's `--labels`. */
export const releaseLabels = (owner: string, revision: number, digest: string): string =>
  `${OWNER}=${owner},${REVISION}=${revision},${DIGEST}=${digest}`;

/** The latest revision of each release, by `NAMESPACE/NAME`. */
export async function listReleases(kube: KubeClient, signal: AbortSignal): Promise<Map<string, Release>> {
  const releases = new Map<string, Release>();
  const path = `/api/v1/secrets?${new URLSearchParams({ labelSelector: "owner=helm" })}`;
  for await (const { metadata } of listAll<Revision>(kube, path, signal, onlyMetadata("PartialObjectMetadataList"))) {
    const { name, version, status = "", [OWNER]: owner, [REVISION]: made, [DIGEST]: digest } = metadata.labels;
    const [key, revision] = [`${metadata.namespace}/${name}`, Number(version)];
    if (revision > (releases.get(key)?.revision ?? 0))
      releases.set(key, { revision, status, owner, digest: made === version ? digest : undefined });
  }
  return releases;
}

/** Helm forgets the revision. The objects that it made stay, and the next revision takes them over. */
export async function deleteRevision(
  kube: KubeClient,
  release: string,
  revision: number,
  signal: AbortSignal,
): Promise<void> {
  const [namespace, name] = release.split("/");
  const path = `/api/v1/namespaces/${namespace}/secrets/sh.helm.release.v1.${name}.v${revision}`;
  await kube.send({ method: "DELETE", path }, signal).catch(ifNotFound);
}

interface Claim {
  readonly metadata: { readonly name: string; readonly annotations?: Readonly<Record<string, string>> };
  readonly spec: { readonly volumeName?: string };
}

/** The PersistentVolumes whose claims Helm deletes with the release. Those of a StatefulSet are not the release's. */
export async function volumesOfRelease(kube: KubeClient, release: string, signal: AbortSignal): Promise<string[]> {
  const [namespace, name] = release.split("/");
  const path = `/api/v1/namespaces/${namespace}/persistentvolumeclaims`;
  const volumes: string[] = [];
  for await (const { metadata, spec } of listAll<Claim>(kube, path, signal)) {
    const { "meta.helm.sh/release-name": owner, "helm.sh/resource-policy": policy } = metadata.annotations ?? {};
    if (spec.volumeName && owner === name && policy !== "keep")
      volumes.push(`${spec.volumeName} (${namespace}/${metadata.name})`);
  }
  return volumes;
}
