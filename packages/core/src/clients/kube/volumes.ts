import { type KubeClient, listAll } from "./client.ts";

interface Volume {
  readonly metadata: { readonly name: string };
  readonly spec: {
    readonly claimRef?: { readonly namespace: string; readonly name: string };
    readonly nodeAffinity?: { readonly required?: { readonly nodeSelectorTerms: readonly Term[] } };
  };
}

type Term = Readonly<
  Partial<Record<"matchExpressions" | "matchFields", readonly { operator: string; values?: string[] }[]>>
>;

/** The PersistentVolumes whose node affinity allows only these nodes. */
export async function volumesOnly(kube: KubeClient, nodes: readonly string[], signal: AbortSignal): Promise<string[]> {
  const confines = (term: Term): boolean =>
    [...(term.matchExpressions ?? []), ...(term.matchFields ?? [])].some(
      ({ operator, values }) => operator === "In" && values?.every((value) => nodes.includes(value)),
    );
  const names: string[] = [];
  for await (const { metadata, spec } of listAll<Volume>(kube, "/api/v1/persistentvolumes", signal)) {
    if (!spec.nodeAffinity?.required?.nodeSelectorTerms.every(confines)) continue;
    names.push(spec.claimRef ? `${metadata.name} (${spec.claimRef.namespace}/${spec.claimRef.name})` : metadata.name);
  }
  return names;
}
