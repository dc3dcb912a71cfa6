// The shapes that the add-ons' objects share.
import type { ADDON_IMAGES, AddonName } from "@quorate/sdk/internal";
import type { ClusterRecord } from "../../cluster/record.ts";

export interface KubeObject {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: {
    readonly name: string;
    readonly namespace?: string;
    readonly labels?: object;
    readonly annotations?: Readonly<Record<string, string>>;
  };
  readonly [field: string]: unknown;
}

/** What an add-on's objects are made from. */
export interface Context<Name extends AddonName = AddonName> {
  readonly record: ClusterRecord;
  readonly namespace: string;
  readonly images: Readonly<Record<keyof (typeof ADDON_IMAGES)[Name], string>>;
  /** How many Nodes are not ready. */
  readonly down: number;
  /** The StorageClasses that are not the add-on's. */
  otherClasses(): Promise<KubeObject[]>;
  warn(message: string): void;
  addressOf(node: string): string;
  /** The load balancer's addresses. */
  pool(): Promise<readonly string[]>;
  /** The data of one of the add-on's Secrets, which is made only once. */
  secret(name: string, make: () => Promise<Record<string, string>>): Promise<Record<string, string>>;
}

export interface Component<Name extends AddonName = AddonName> {
  /** The Pod Security level of its namespace. */
  readonly level: "privileged" | "restricted";
  objects(context: Context<Name>): KubeObject[] | Promise<KubeObject[]>;
}

export const object = (apiVersion: string, kind: string, metadata: KubeObject["metadata"], fields: object = {}) => ({
  apiVersion,
  kind,
  metadata,
  ...fields,
});

export const RBAC = "rbac.authorization.k8s.io";
export const WATCH = ["list", "watch"];

export const allow = (group: string, resources: string[], verbs: string[]): object => ({
  apiGroups: [group],
  resources,
  verbs,
});

/** Gives the account a role: in the namespace `within`, or else everywhere. */
export function binding(account: string, namespace: string, role: { kind: string; name: string }, within?: string) {
  const metadata = { name: `${namespace}:${account}:${role.name.replace(`${namespace}:`, "")}`, namespace: within };
  return object(`${RBAC}/v1`, within ? "RoleBinding" : "ClusterRoleBinding", metadata, {
    roleRef: { apiGroup: RBAC, ...role },
    subjects: [{ kind: "ServiceAccount", name: account, namespace }],
  });
}

/** A ServiceAccount, with its rights in the whole cluster and in its own namespace. */
export function account(name: string, namespace: string, everywhere: object[], atHome: object[] = []): KubeObject[] {
  const role = (kind: string, rules: object[], within?: string): KubeObject[] => [
    object(`${RBAC}/v1`, kind, { name: `${namespace}:${name}`, namespace: within }, { rules }),
    binding(name, namespace, { kind, name: `${namespace}:${name}` }, within),
  ];
  return [
    object("v1", "ServiceAccount", { name, namespace }),
    ...role("ClusterRole", everywhere),
    ...(atHome.length > 0 ? role("Role", atHome, namespace) : []),
  ];
}

export const fromPod = (name: string, fieldPath: string): object => ({ name, valueFrom: { fieldRef: { fieldPath } } });

/** A pod on its node's network dials the API's endpoint, as kube-proxy does, and so need not wait for Services. */
export const viaEndpoint = ({ endpoint }: ClusterRecord): object[] => [
  { name: "KUBERNETES_SERVICE_HOST", value: endpoint?.host },
  { name: "KUBERNETES_SERVICE_PORT", value: String(endpoint?.port) },
];

/** A startup probe is asked each second, so the pod is ready as soon as it answers. */
export const probes = (httpGet: object, ready = httpGet): object => ({
  startupProbe: { httpGet: ready, periodSeconds: 1, timeoutSeconds: 5, failureThreshold: 300 },
  // A kubelet that has just started holds the first probe back for up to a period.
  readinessProbe: { httpGet: ready, periodSeconds: 1, timeoutSeconds: 5, failureThreshold: 10 },
  livenessProbe: { httpGet, timeoutSeconds: 5, failureThreshold: 6 },
});

/** As root, with only these capabilities. */
export const onlyWith = (...add: string[]): object => ({
  allowPrivilegeEscalation: false,
  capabilities: { drop: ["ALL"], add },
  seccompProfile: { type: "RuntimeDefault" },
});

export const UNPRIVILEGED = { ...onlyWith(), runAsNonRoot: true, runAsUser: 65_534, readOnlyRootFilesystem: true };

interface Workload {
  readonly name: string;
  readonly namespace: string;
  readonly memory: string;
  readonly container: object;
  readonly pod?: object;
}

function workload(kind: string, { name, namespace, memory, container, pod }: Workload, own: object, spec?: object) {
  const labels = { app: name };
  const resources = { requests: { cpu: "10m", memory } };
  const template = {
    metadata: { labels },
    spec: {
      serviceAccountName: name,
      nodeSelector: { "kubernetes.io/os": "linux" },
      terminationGracePeriodSeconds: 2,
      containers: [{ name, resources, terminationMessagePolicy: "FallbackToLogsOnError", ...container }],
      ...own,
      ...pod,
    },
  };
  return object(
    "apps/v1",
    kind,
    { name, namespace },
    { spec: { selector: { matchLabels: labels }, template, ...spec } },
  );
}

/** The pod of a node that is down would otherwise be the one that an update waits for. */
export function onEveryNode(what: Workload, down: number): KubeObject {
  const own = { priorityClassName: "system-node-critical", tolerations: [{ operator: "Exists" }] };
  return workload("DaemonSet", what, own, { updateStrategy: { rollingUpdate: { maxUnavailable: 1 + down } } });
}

/** It runs wherever CoreDNS may, and leaves a lost node after 15 s instead of the usual five minutes. */
export function deployment(what: Workload, replicas = 1): KubeObject {
  const leaves = (key: string) => ({ key, operator: "Exists", effect: "NoExecute", tolerationSeconds: 15 });
  const tolerations = [
    { key: "CriticalAddonsOnly", operator: "Exists" },
    { key: "node-role.kubernetes.io/control-plane", effect: "NoSchedule" },
    leaves("node.kubernetes.io/not-ready"),
    leaves("node.kubernetes.io/unreachable"),
  ];
  return workload("Deployment", what, { priorityClassName: "system-cluster-critical", tolerations }, { replicas });
}
