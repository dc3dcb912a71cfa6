// metrics-server. It verifies kubelets against the cluster's CA, and the API servers verify it in turn.
import { millisecondsIn } from "@quorate/sdk/internal";
import { metricsReplicas } from "../../cluster/addons.ts";
import { issue } from "../../pki/certificate.ts";
import {
  account,
  allow,
  binding,
  type Component,
  deployment,
  object,
  probes,
  RBAC,
  UNPRIVILEGED,
  WATCH,
} from "./objects.ts";

const NAME = "metrics-server";
const GROUP = "metrics.k8s.io";
const PORT = 10_250;

/** Only its APIService trusts this certificate. Nothing renews it, so it outlasts the cluster. */
async function selfSigned(host: string): Promise<Record<string, string>> {
  const options = { algorithm: "ECDSA-P256", validForMs: millisecondsIn("36500d") } as const;
  const { cert, key } = await issue({ commonName: host, usages: ["server"], sans: [host] }, options);
  return { cert, key };
}

export const metrics: Component<"metrics"> = {
  level: "restricted",
  async objects({ record, namespace, images, secret }) {
    const own = { name: NAME, namespace };
    const tls = await secret(NAME, () => selfSigned(`${NAME}.${namespace}.svc`));
    const check = (path: string): object => ({ path, port: PORT, scheme: "HTTPS" });
    const container = {
      image: images.server,
      args: [
        `--secure-port=${PORT}`,
        "--tls-cert-file=/tls/cert",
        "--tls-private-key-file=/tls/key",
        "--kubelet-preferred-address-types=InternalIP",
        "--kubelet-use-node-status-port",
        "--metric-resolution=15s",
      ],
      securityContext: UNPRIVILEGED,
      volumeMounts: [{ name: "tls", mountPath: "/tls" }],
      ...probes(check("/livez"), check("/readyz")),
    };
    const apart = { labelSelector: { matchLabels: { app: NAME } }, topologyKey: "kubernetes.io/hostname" };
    const pod = {
      volumes: [{ name: "tls", secret: { secretName: NAME } }],
      affinity: {
        podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 100, podAffinityTerm: apart }] },
      },
    };
    const labels = { [`${RBAC}/aggregate-to-view`]: "true" };
    const rules = [allow(GROUP, ["nodes", "pods"], ["get", ...WATCH])];
    const api = {
      group: GROUP,
      version: "v1beta1",
      groupPriorityMinimum: 100,
      versionPriority: 100,
      service: own,
      caBundle: Buffer.from(tls.cert ?? "").toString("base64"),
    };
    return [
      ...account(NAME, namespace, [allow("", ["nodes", "pods"], WATCH), allow("", ["nodes/metrics"], ["get"])]),
      binding(NAME, namespace, { kind: "ClusterRole", name: "system:auth-delegator" }),
      binding(NAME, namespace, { kind: "Role", name: "extension-apiserver-authentication-reader" }, "kube-system"),
      object(`${RBAC}/v1`, "ClusterRole", { name: `${namespace}:reader`, labels }, { rules }),
      object("v1", "Secret", own, { stringData: tls }),
      object("v1", "Service", own, { spec: { selector: { app: NAME }, ports: [{ port: 443, targetPort: PORT }] } }),
      deployment({ ...own, memory: "48Mi", container, pod }, metricsReplicas(record)),
      object("apiregistration.k8s.io/v1", "APIService", { name: `v1beta1.${GROUP}` }, { spec: api }),
    ];
  },
};
