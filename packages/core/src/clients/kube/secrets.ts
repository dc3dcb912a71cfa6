import { failure, messageOf } from "@quorate/sdk/internal";
import pLimit from "p-limit";
import { ifNotFound, type KubeClient, KubeError, listAll, MERGE_PATCH } from "./client.ts";

const AT_ONCE = 4;

/** The daemon has no use for a Secret's content, and a page of them can have hundreds of megabytes. */
export const onlyMetadata = (kind: string): string => `application/json;as=${kind};g=meta.k8s.io;v=v1`;

/** Gives how many there were. They are listed first, since a list that is read slowly expires. */
async function patchSecrets(kube: KubeClient, query: string, patch: object, signal: AbortSignal): Promise<number> {
  type Secret = { metadata: { namespace: string; name: string } };
  const all: Secret["metadata"][] = [];
  const listed = listAll<Secret>(kube, `/api/v1/secrets${query}`, signal, onlyMetadata("PartialObjectMetadataList"));
  for await (const { metadata } of listed) all.push({ namespace: metadata.namespace, name: metadata.name });

  const request = { method: "PATCH", contentType: MERGE_PATCH, accept: onlyMetadata("PartialObjectMetadata") };
  await pLimit(AT_ONCE).map(all, ({ namespace, name }) =>
    kube
      .send(
        { ...request, path: `/api/v1/namespaces/${namespace}/secrets/${name}`, body: JSON.stringify(patch) },
        signal,
      )
      .catch((error: unknown) => {
        if (!(error instanceof KubeError) || error.status === 404 || error.problem.retryable) return ifNotFound(error);
        throw failure(
          "kubernetes-error",
          `The API does not let the Secret ${namespace}/${name} be written again: ${messageOf(error)}`,
          "Have the admission webhook or policy let the user quorate-daemon through, and run this command again.",
        );
      }),
  );
  return all.length;
}

/** An API server stores even an unchanged Secret again if it is not under the key that writes. */
export const rewriteSecrets = (kube: KubeClient, signal: AbortSignal): Promise<number> =>
  patchSecrets(kube, "", {}, signal);

/** The controller manager signs a new token for each service account's Secret that has none. */
export const renewTokenSecrets = (kube: KubeClient, signal: AbortSignal): Promise<number> =>
  patchSecrets(kube, "?fieldSelector=type%3Dkubernetes.io%2Fservice-account-token", { data: { token: null } }, signal);
