// The objects that kubeadm creates in a cluster, and which of them somebody has removed or disabled.

import { CONFIG_MAPS, ifNotFound, type KubeClient } from "../clients/kube/client.ts";
import { COREDNS, KUBE_PROXY } from "../clients/kube/workloads.ts";
import type { Installation } from "../cluster/record.ts";

export type Phase = Exclude<Installation, "storage">;

interface Found {
  readonly spec?: { readonly replicas?: number; readonly selector?: Readonly<Record<string, unknown>> };
}

interface OwnObject {
  readonly kind: string;
  readonly path: string;
  /** Says how the object is disabled. It counts only while the component fails: otherwise it is the user's tuning. */
  fault?(found: Found): string | false;
}

interface Altered {
  readonly kind: string;
  readonly name: string;
  readonly what: string;
}

const SYSTEM = "/api/v1/namespaces/kube-system";
const RBAC = "/apis/rbac.authorization.k8s.io/v1";

const configMap = (name: string): OwnObject => ({ kind: "ConfigMap", path: `${CONFIG_MAPS}/${name}` });
const account = (name: string): OwnObject => ({ kind: "ServiceAccount", path: `${SYSTEM}/serviceaccounts/${name}` });
const binding = (name: string): OwnObject => ({
  kind: "ClusterRoleBinding",
  path: `${RBAC}/clusterrolebindings/${name}`,
});

const OBJECTS: Readonly<Record<Phase, readonly OwnObject[]>> = {
  configuration: [configMap("kubeadm-config"), configMap("kubelet-config")],
  "join rules": [
    binding("kubeadm:kubelet-bootstrap"),
    binding("kubeadm:get-nodes"),
    binding("kubeadm:node-autoapprove-bootstrap"),
    binding("kubeadm:node-autoapprove-certificate-rotation"),
    { kind: "ConfigMap", path: "/api/v1/namespaces/kube-public/configmaps/cluster-info" },
  ],
  "kube-proxy": [
    { kind: "DaemonSet", path: KUBE_PROXY },
    configMap("kube-proxy"),
    account("kube-proxy"),
    binding("kubeadm:node-proxier"),
  ],
  dns: [
    { kind: "Deployment", path: COREDNS, fault: ({ spec }) => spec?.replicas === 0 && "has no replicas" },
    {
      kind: "Service",
      path: `${SYSTEM}/services/kube-dns`,
      fault: ({ spec }) => spec?.selector?.["k8s-app"] !== "kube-dns" && "selects other pods",
    },
    configMap("coredns"),
    account("coredns"),
    { kind: "ClusterRole", path: `${RBAC}/clusterroles/system:coredns` },
    binding("system:coredns"),
  ],
};

/** Reads the objects one at a time, since each parallel connection may cost a process on the server. */
export async function findAltered(
  kube: KubeClient,
  part: Phase,
  works: boolean,
  signal: AbortSignal,
): Promise<Altered[]> {
  const altered: Altered[] = [];
  for (const { kind, path, fault } of OBJECTS[part]) {
    const found = await kube.get<Found>(path, signal).catch(ifNotFound);
    const [name, how] = [path.slice(path.lastIndexOf("/") + 1), found ? !works && fault?.(found) : "is gone"];
    if (how) altered.push({ kind, name, what: `the ${kind} ${name} ${how}` });
  }
  return altered;
}
