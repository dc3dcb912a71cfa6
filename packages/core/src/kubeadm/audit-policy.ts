// The default audit policy. The first rule that matches a request decides what is recorded of it.

const READS = ["get", "list", "watch"];
const CONTROL_PLANE = ["system:apiserver", "system:kube-controller-manager", "system:kube-scheduler"];
/** kube-system's service accounts are not here: whoever may start a pod there can act as any of them. */
const COMPONENTS = [{ users: CONTROL_PLANE }, { userGroups: ["system:nodes"] }];

const resources = (group: string, ...names: string[]) => ({ resources: [{ group, resources: names }] });

/** Only RBAC objects are recorded with their content, since a pod or a ConfigMap may hold a password too. */
export const AUDIT_POLICY = {
  apiVersion: "audit.k8s.io/v1",
  kind: "Policy",
  omitStages: ["RequestReceived"],
  rules: [
    { level: "Metadata", ...resources("", "secrets", "serviceaccounts/token") },
    { level: "None", nonResourceURLs: ["/healthz*", "/livez*", "/readyz*", "/version"] },
    { level: "None", ...resources("", "events") },
    { level: "None", ...resources("events.k8s.io", "events") },
    { level: "None", verbs: ["get", "update"], ...resources("coordination.k8s.io", "leases") },
    ...COMPONENTS.map((who) => ({ level: "None", verbs: READS, ...who })),
    // The daemon asks for these every few seconds.
    { level: "None", verbs: READS, users: ["quorate-daemon"], ...resources("", "nodes") },
    { level: "Request", verbs: ["create", "update", "patch", "delete"], ...resources("rbac.authorization.k8s.io") },
    { level: "Metadata" },
  ],
};
