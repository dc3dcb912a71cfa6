interface Member {
  readonly ID: string;
  readonly peerURLs: readonly string[];
  name?: string;
  isLearner: boolean;
}

const READY = { conditions: [{ type: "Ready", status: "True" }] };

const ROLLED_OUT = { metadata: {}, spec: { replicas: 1 }, status: { updatedReplicas: 1, availableReplicas: 1 } };

/** Those of the add-ons that are on by default. */
const KINDS = [
  ...["Role", "RoleBinding"].flatMap((kind) => [kind, `Cluster${kind}`]),
  ...["ConfigMap", "DaemonSet", "Deployment", "Namespace", "ServiceAccount", "StorageClass"],
];

/** As much of etcd and Kubernetes as a create asks for. An answer of `undefined` is a 404. */
export class SimulatedCluster {
  private readonly members: Member[] = [];
  private readonly nodes = new Map<string, object>();

  addMember(peerUrl: string, isLearner: boolean): void {
    this.members.push({ ID: String(this.members.length + 1), peerURLs: [peerUrl], isLearner });
  }

  startMember(address: string, name: string): void {
    Object.assign(this.memberAt(address) ?? {}, { name });
  }

  etcd(address: string, path: string, body: unknown): object {
    const { ID, peerURLs: [peerUrl = ""] = [] } = body as Partial<Member>;
    if (path.endsWith("/add")) this.addMember(peerUrl, true);
    for (const member of this.members) if (path.endsWith("/promote") && member.ID === ID) member.isLearner = false;
    const self = this.memberAt(address);
    return { header: { member_id: self?.ID }, leader: "1", isLearner: self?.isLearner, members: this.members };
  }

  kube(method: string, url: string, body: unknown): object | undefined {
    const [, name] = url.match(/^\/api\/v1\/nodes\/(.+)/) ?? [];
    if (name) return this.nodes.get(name);
    if (url === "/api/v1/nodes" && method === "POST") {
      const node = { ...(body as { metadata: { name: string } }), status: READY };
      this.nodes.set(node.metadata.name, node);
      return node;
    }
    if (url.startsWith("/api/v1/nodes?")) return { items: [...this.nodes.values()] };
    if (/^\/(api|apis\/[^/]+)\/v1$/.test(url)) return { resources: KINDS.map((kind) => ({ kind, name: kind })) };
    if (url.includes("/namespaces/quorate-") && url.includes("/apis/apps/")) return ROLLED_OUT;
    if (url.includes("/apis/apps/")) return { metadata: {}, spec: { replicas: 1 }, status: {} };
    return { items: url.includes("kube-dns") ? [{ metadata: { name: "coredns" }, spec: {}, status: READY }] : [] };
  }

  private memberAt(address: string): Member | undefined {
    return this.members.find(({ peerURLs }) => peerURLs[0]?.includes(`//${address}:`));
  }
}
