// The Nodes, the user's one manifest and a Secret, behind the API server's paths.
import { checkSecretsReadable, keysOn, SECRET_PATH } from "./secret.ts";
export const KUBERNETES = "v1.34.3";
const NODES = "/api/v1/nodes";
export const MANIFEST_PATH = "/api/v1/namespaces/default/configmaps/app?";
const FIRST_REPORT_MS = 500;
const GRACE_MS = 40_000;

/** kube-proxy and CoreDNS, which always work. */
const WORKLOADS = "/apis/apps/v1/namespaces/kube-system/";
const ROLLED_OUT = {
  metadata: { generation: 1 },
  spec: { replicas: 1 },
  status: { observedGeneration: 1, updatedReplicas: 1, availableReplicas: 1 },
};

const reply = (status, body = {}) => ({ status, body: JSON.stringify(body) });
const withoutNulls = (labels) => Object.fromEntries(Object.entries(labels).filter(([, value]) => value !== null));

export class Kube {
  nodes = new Map();
  manifest;
  /** The name of the key that the Secret is under. */
  secretKey;

  constructor(site) {
    this.site = site;
  }

  /** What etcd holds. */
  image() {
    return { nodes: this.nodes, manifest: this.manifest, secretKey: this.secretKey };
  }

  /** A kubelet makes its Node if there is none, but only as it starts. */
  kubeletStarted({ name }) {
    if (this.site.etcd?.works && !this.nodes.has(name)) this.#store({ metadata: { name }, spec: {} });
  }

  /** A Node stays Ready for a while after its kubelet has gone quiet. */
  isReady(name) {
    const { clock, hosts } = this.site;
    const node = this.nodes.get(name);
    for (const host of hosts.values())
      if (node && host.name === name && host.disk.marks.network && clock.now >= host.kubeletSince + FIRST_REPORT_MS)
        node.heardAt = clock.now;
    return clock.now - node?.heardAt < GRACE_MS;
  }

  answer(host, { method, path, body }) {
    if (!host.servesApi) return { status: 500, body: "[-]etcd failed" };
    checkSecretsReadable(this.site);
    if (path === "/readyz") return reply(200);
    if (path.startsWith("/api/v1/secrets?"))
      return reply(200, { items: [{ metadata: { namespace: "default", name: "password" } }] });
    if (path === SECRET_PATH) {
      [this.secretKey] = keysOn(host);
      return reply(200);
    }
    if (/^\/api\/v1\/(pods|persistentvolumes)/.test(path)) return reply(200, { items: [] });
    if (path === "/api/v1")
      return reply(200, { resources: [{ name: "configmaps", kind: "ConfigMap", namespaced: true }] });
    if (path.startsWith(MANIFEST_PATH)) {
      this.manifest = body;
      return reply(200);
    }
    if (method === "GET" && path.startsWith(WORKLOADS)) return reply(200, ROLLED_OUT);
    if (path.includes("/storageclasses/")) return reply(404);
    if (!path.startsWith(NODES)) throw new Error(`The model of Kubernetes does not know ${path}`);
    const sent = body && JSON.parse(body);
    const name = path.split("?")[0].slice(NODES.length + 1) || sent?.metadata.name;
    if (!name) return reply(200, { items: [...this.nodes.values()].map((node) => this.#shown(node)) });
    const node = this.nodes.get(name);
    if (method === "POST") return node ? reply(409) : this.#store(sent);
    if (!node) return reply(404);
    if (method === "GET") return reply(200, this.#shown(node));
    if (method === "PATCH") return this.#patch(node, sent);
    this.nodes.delete(name);
    return reply(200);
  }

  #patch(node, { metadata, spec }) {
    if (metadata.resourceVersion !== node.metadata.resourceVersion) return reply(409);
    const labels = withoutNulls({ ...node.metadata.labels, ...metadata.labels });
    return this.#store({
      ...node,
      metadata: { ...node.metadata, ...metadata, labels },
      spec: { ...node.spec, ...spec },
    });
  }

  #store({ metadata, spec, heardAt }) {
    const version = Number(metadata.resourceVersion ?? 0);
    this.nodes.set(metadata.name, { metadata: { ...metadata, resourceVersion: String(version + 1) }, spec, heardAt });
    return reply(200);
  }

  #shown({ metadata, spec }) {
    const status = this.isReady(metadata.name) ? "True" : "Unknown";
    const nodeInfo = this.nodes.get(metadata.name).heardAt && { kubeletVersion: KUBERNETES };
    return { metadata, spec, status: { conditions: [{ type: "Ready", status }], nodeInfo } };
  }
}
