import { hasDrifted } from "../cluster/drift.ts";
import { expectsNetwork } from "../cluster/health.ts";
import { labelsPatch, wantedLabels } from "../cluster/labels.ts";
import type { Installation } from "../cluster/record.ts";
import type { Gate } from "./graph.ts";
import type { Planning, StartedNode } from "./planning.ts";

/** From running kubelets to a cluster that can be used. */
export function makeUsable(
  { graph, record, observed, digests, joined }: Planning,
  nodes: readonly StartedNode[],
  seed: StartedNode,
  reachable: Gate,
): void {
  const { dns, proxy } = record.spec.kubeadm?.clusterConfiguration ?? {};
  const drifted = (part: Installation): boolean => hasDrifted(record, observed, part);
  const has = (part: Installation): boolean => record.installed.includes(part) && !drifted(part);
  const networked = expectsNetwork(record, observed);
  const growing = nodes.some(({ node }) => !joined(node));

  const proxying = graph.cluster("install kube-proxy", {
    after: [reachable],
    unless: has("kube-proxy") || proxy?.disabled,
  });
  const rules = graph.cluster("install join rules", { after: [reachable], unless: has("join rules") });
  const uploaded = graph.cluster("upload the configuration", {
    after: [reachable, seed.kubelet],
    unless: has("configuration"),
  });
  // Only a node image can carry it. It comes before the manifests, which may change it.
  const storage = graph.cluster("install storage", { after: [reachable], unless: record.bare || has("storage") });
  const applied = graph.cluster("apply manifests", {
    after: [storage, proxying, seed.controlling, reachable],
    unless: digests.manifests === undefined || digests.manifests === record.manifestsDigest,
  });

  const usable = nodes.map(({ node, kubelet }) => {
    const condition = observed.kubeNodes?.get(node.name)?.condition;
    if (!networked)
      return graph.node("await the kubelet", node, {
        after: [kubelet],
        unless: condition === "no-network" && joined(node),
      });
    const network = record.spec.network.cni === "none" ? applied : [];
    const ready = graph.node("await Ready", node, {
      after: [kubelet, network],
      unless: condition === "ready" && joined(node),
    });
    return graph.node("await Services", node, {
      after: [ready, proxying, seed.controlling],
      unless: joined(node) && !drifted("kube-proxy"),
    });
  });

  // CoreDNS hangs for 30 s if it starts on a node before Services work there.
  const installed = graph.cluster("install DNS", {
    after: [...usable, reachable],
    unless: has("dns") || dns?.disabled,
  });
  const excused = record.excused?.includes("DNS");
  const checksDns = networked && !dns?.disabled && !excused;
  const spread = graph.cluster("spread DNS", { after: [installed], unless: !(checksDns && has("dns") && growing) });
  const answers = observed.dns?.ok === true && !drifted("dns");
  const answering = graph.cluster("await DNS", {
    after: [spread],
    unless: !checksDns || (!growing && answers),
  });

  for (const [index, { node, controlling }] of nodes.entries()) {
    const doubted = !joined(node) || (index === 0 && !answers);
    const checked = graph.node("check DNS", node, { after: [answering], unless: !(checksDns && doubted) });
    if (!joined(node)) {
      graph.node("finish", node, { after: [checked, controlling, rules, uploaded] });
      continue;
    }
    // Last, so that servers are closed to workloads only once an agent can take them.
    const patch = labelsPatch(wantedLabels(record.spec, node), observed.kubeNodes?.get(node.name));
    graph.node("register", node, { after: [growing ? answering : []], unless: patch === undefined });
  }
}
