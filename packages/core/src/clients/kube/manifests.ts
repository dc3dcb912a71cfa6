import {
  BAD_ALIAS,
  type Call,
  codeFence,
  PermanentError,
  problem,
  refusal,
  strangeSpace,
  waitFor,
  yamlFault,
} from "@quorate/sdk/internal";
import { LineCounter, parseAllDocuments } from "yaml";
import type { Manifest } from "../../cluster/content.ts";
import { type KubeClient, KubeError } from "./client.ts";

interface WireObject {
  readonly apiVersion?: unknown;
  readonly kind?: unknown;
  readonly metadata?: { readonly name?: unknown; readonly namespace?: string };
  readonly items?: unknown;
}

const API_VERSION = /^([a-z0-9][a-z0-9.-]*\/)?[a-z0-9]+$/;

function manifestsOf(object: WireObject, text: string, where: string): Manifest[] {
  const { apiVersion, kind, metadata, items } = object;
  if (Array.isArray(items) && String(kind).endsWith("List"))
    return items.flatMap((item) => manifestsOf(item ?? {}, JSON.stringify(item), where));
  if (
    typeof apiVersion === "string" &&
    API_VERSION.test(apiVersion) &&
    typeof kind === "string" &&
    typeof metadata?.name === "string"
  ) {
    return [{ apiVersion, kind, name: metadata.name, namespace: metadata.namespace, text }];
  }
  const [lacking] =
    Object.entries({ kind, "metadata.name": metadata?.name }).find(([, value]) => typeof value !== "string") ?? [];
  const key = typeof apiVersion === "string" && lacking ? lacking : "apiVersion";
  throw refusal(
    "invalid-manifest",
    `${where}: an object needs apiVersion, kind and metadata.name, and \`${key}\` is missing or wrong`,
    kind === "Kustomization"
      ? "Quorate runs no Kustomize. List a file with the output of `kubectl kustomize`."
      : undefined,
  );
}

export function parseManifests(path: string, source: string): Manifest[] {
  const lineCounter = new LineCounter();
  const at = (offset: number): string => `${path}:${lineCounter.linePos(offset).line}`;
  // Plain errors, since the pretty ones quote the file, which may hold a Secret.
  return parseAllDocuments(source, { lineCounter, prettyErrors: false, merge: true, uniqueKeys: false }).flatMap(
    (document) => {
      const [error] = document.errors;
      if (error) {
        const [pasted] = [...codeFence(source), ...strangeSpace(source)];
        const { offset, message, hint } = pasted ?? { offset: error.pos[0], ...yamlFault(error) };
        throw refusal("invalid-manifest", `${at(offset)}: ${message}`, hint);
      }
      let object: WireObject | null;
      try {
        object = document.toJS();
      } catch {
        throw refusal("invalid-manifest", `${at(document.range[0])}: in this document, ${BAD_ALIAS}`);
      }
      return object === null
        ? []
        : manifestsOf(object, source.slice(document.range[0], document.range[2]), at(document.range[0]));
    },
  );
}

/** The object's path in the API. */
export async function pathOf(kube: KubeClient, object: Omit<Manifest, "text">, signal: AbortSignal): Promise<string> {
  const { apiVersion, kind, name, namespace } = object;
  const group = apiVersion === "v1" ? "/api/v1" : `/apis/${apiVersion}`;
  type Resource = { name: string; kind: string; namespaced: boolean };
  const { resources } = await kube.get<{ resources: Resource[] }>(group, signal);
  const resource = resources.find((candidate) => candidate.kind === kind && !candidate.name.includes("/"));
  if (!resource) throw new Error(`the cluster has no kind ${kind} in ${apiVersion}`);
  const scope = resource.namespaced ? `/namespaces/${encodeURIComponent(namespace || "default")}` : "";
  return `${group}${scope}/${resource.name}/${encodeURIComponent(name)}`;
}

async function apply(kube: KubeClient, manifest: Manifest, signal: AbortSignal): Promise<void> {
  const path = `${await pathOf(kube, manifest, signal)}?fieldManager=quorate&force=true`;
  await kube.send({ method: "PATCH", path, body: manifest.text, contentType: "application/apply-patch+yaml" }, signal);
}

const isInvalid = (error: unknown): error is KubeError =>
  error instanceof KubeError &&
  (error.status === 400 || error.status === 422 || error.message.includes("typed patch object"));

/** Retries each object until the API accepts it, since a CRD or webhook that was just applied may need a moment. */
export async function applyManifests(
  kube: () => Promise<KubeClient>,
  manifests: readonly Manifest[],
  call: Call,
): Promise<void> {
  for (const manifest of manifests) {
    await waitFor(`the API to take ${manifest.kind} ${manifest.name}`, call, async () => {
      await apply(await kube(), manifest, call.signal).catch((error: unknown) => {
        if (!isInvalid(error)) throw error;
        // The API quotes a value that has the wrong type.
        const message = manifest.kind === "Secret" ? error.message.replace(/, got .*/s, "") : error.message;
        throw new PermanentError(problem("invalid-manifest", message));
      });
    });
  }
}
