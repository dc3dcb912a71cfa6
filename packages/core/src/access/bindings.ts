// A grant in the cluster: one ClusterRoleBinding, for a name that only that grant's certificate has. Kubernetes cannot
// revoke a certificate, but without its binding it has no rights, and neither other RBAC nor a later grant gives it any.
import { type Grant, grantSchema, parseJson, z } from "@quorate/sdk/internal";
import { ifNotFound, type KubeClient, listAll } from "../clients/kube/client.ts";

const RBAC = "rbac.authorization.k8s.io";
const BINDINGS = `/apis/${RBAC}/v1/clusterrolebindings`;
const GRANT = "quorate/grant";

const boundSchema = z.object({ grant: grantSchema, authority: z.string() });
/** `authority` is a digest of the key that signed the certificate. */
export type Bound = z.infer<typeof boundSchema>;

const nameOf = ({ id }: Pick<Grant, "id">): string => `quorate-grant-${id}`;

export async function bind(kube: KubeClient, bound: Bound, signal: AbortSignal): Promise<void> {
  const { grant } = bound;
  const binding = {
    metadata: { name: nameOf(grant), labels: { [GRANT]: grant.id }, annotations: { [GRANT]: JSON.stringify(bound) } },
    roleRef: { apiGroup: RBAC, kind: "ClusterRole", name: grant.role === "admin" ? "cluster-admin" : grant.role },
    subjects: [{ apiGroup: RBAC, kind: "User", name: grant.kubernetesUser }],
  };
  await kube.send({ method: "POST", path: BINDINGS, body: JSON.stringify(binding) }, signal);
}

export async function unbind(kube: KubeClient, grant: Pick<Grant, "id">, signal: AbortSignal): Promise<void> {
  await kube
    .send({ method: "DELETE", path: `${BINDINGS}/${encodeURIComponent(nameOf(grant))}` }, signal)
    .catch(ifNotFound);
}

/** Oldest first. */
export async function listBound(kube: KubeClient, signal: AbortSignal): Promise<Bound[]> {
  type Binding = { metadata: { annotations?: Record<string, string> } };
  const found: Bound[] = [];
  for await (const { metadata } of listAll<Binding>(kube, `${BINDINGS}?labelSelector=${GRANT}`, signal)) {
    const { data } = boundSchema.safeParse(parseJson(metadata.annotations?.[GRANT] ?? ""));
    if (data) found.push(data);
  }
  return found.sort((a, b) => a.grant.grantedAt.localeCompare(b.grant.grantedAt));
}
