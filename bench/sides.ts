// What the two sides of a comparison have in common: the shape of a cluster, its add-ons, and what Ready means.
import { readFileSync } from "node:fs";
import type { Operator } from "./operator.ts";

export const NAME = "quorate-bench";

export interface Shape {
  readonly servers: number;
  readonly agents: number;
}

/** The containers of a cluster whose nodes are named as Quorate's are, servers first. */
export const nodesOf = (cluster: string, { servers, agents }: Shape): string[] => [
  ...Array.from({ length: servers }, (_, index) => `${cluster}-server-${index + 1}`),
  ...Array.from({ length: agents }, (_, index) => `${cluster}-agent-${index + 1}`),
];

export async function awaitReady(operator: Operator, nodes: readonly string[], servers: number): Promise<void> {
  const check = readFileSync("bench/ready.sh", "utf8");
  const roleOf = (index: number): string => (index === 0 ? "first" : index < servers ? "server" : "agent");
  await Promise.all(
    nodes.map((node, index) =>
      operator.run("docker", "exec", node, "bash", "-c", check, "ready", roleOf(index), `${servers}`),
    ),
  );
}

export interface Template {
  /** The objects of the default add-ons as JSON, for a cluster whose API is at this host. */
  addons(endpoint: string): string;
  /** The tag of one of the node image's images. */
  tagOf(name: string): string | undefined;
}

interface KubeObject {
  readonly metadata: { name: string; namespace?: string; labels?: object; annotations?: object };
}

const KINDS = "ns,sa,cm,roles,rolebindings,clusterroles,clusterrolebindings,daemonsets,deployments,storageclasses";

/** Makes one cluster, untimed, to see what a peer must have too. That also fills the image cache and the file cache. */
export async function takeTemplate(operator: Operator): Promise<Template> {
  await operator.quorate("create", NAME);
  const listed = await operator.run("kubectl", "get", KINDS, "-A", "-l", "quorate/addon", "-o", "json");
  const images = await operator.quorate("exec", NAME, "server-1", "--", "ctr", "-n", "k8s.io", "images", "list", "-q");
  await operator.clear();
  const items = (JSON.parse(listed).items as KubeObject[]).map((each) => {
    const { name, namespace, labels, annotations } = each.metadata;
    return { ...each, metadata: { name, namespace, labels, annotations }, status: undefined };
  });
  const addons = JSON.stringify({ apiVersion: "v1", kind: "List", items });
  return {
    addons: (endpoint) => addons.replace(/("KUBERNETES_SERVICE_HOST","value":")[^"]+/g, `$1${endpoint}`),
    tagOf: (name) => images.match(`/${name}:(\\S+)`)?.[1],
  };
}
