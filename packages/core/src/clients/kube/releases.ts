// Helm keeps each revision of a release in a Secret. Only their labels are read here.
import type { Release } from "../../cluster/charts.ts";
import { ifNotFound, type KubeClient, listAll } from "./client.ts";
import { pathOf } from "./manifests.ts";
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

interface Owned {
  readonly metadata: {
    readonly name: string;
    readonly namespace?: string;
    readonly annotations?: Readonly<Record<string, string>>;
    readonly ownerReferences?: readonly { readonly apiVersion: string; readonly kind: string; readonly name: string }[];
  };
}

/** Whether Helm deletes the object with the release, or Kubernetes does with its owner or its namespace. */
async function goesWith(
  kube: KubeClient,
  release: string,
  { metadata }: Owned,
  signal: AbortSignal,
  seen = new Set<string>(),
): Promise<boolean> {
  const { annotations = {}, namespace, ownerReferences = [] } = metadata;
  const own = `${annotations["meta.helm.sh/release-namespace"]}/${annotations["meta.helm.sh/release-name"]}`;
  if (own === release && annotations["helm.sh/resource-policy"] !== "keep") return true;
  const home = namespace ? [{ apiVersion: "v1", kind: "Namespace", name: namespace }] : [];
  for (const holder of [...ownerReferences, ...home]) {
    const path = await pathOf(kube, { ...holder, namespace }, signal).catch(ifNotFound);
    if (!path || seen.has(path)) continue;
    const found = await kube.get<Owned>(path, signal).catch(ifNotFound);
    if (found && (await goesWith(kube, release, found, signal, seen.add(path)))) return true;
  }
  return false;
}

/** The PersistentVolumes whose claims are deleted with the release. A StatefulSet's usually stay. */
export async function volumesOfRelease(kube: KubeClient, release: string, signal: AbortSignal): Promise<string[]> {
  const volumes: string[] = [];
  for await (const claim of listAll<Owned & { spec: { volumeName?: string } }>(
    kube,
    "/api/v1/persistentvolumeclaims",
    signal,
  )) {
    const { metadata, spec } = claim;
    if (spec.volumeName && (await goesWith(kube, release, claim, signal)))
      volumes.push(`${spec.volumeName} (${metadata.namespace}/${metadata.name})`);
  }
  return volumes;
}
