import { hasDrifted } from "../cluster/drift.ts";
import { expectsNetwork } from "../cluster/health.ts";
import { labelsPatch, wantedLabels } from "../cluster/labels.ts";
import type { Installation } from "../cluster/record.ts";
import { planAddons } from "./addons.ts";
import { planEarlyCharts } from "./charts.ts";
import type { Gate } from "./graph.ts";
import type { Planning, StartedNode } from "./planning.ts";

/** The steps from running kubelets to a usable cluster: kube-proxy, add-ons, DNS, and the checks that they work. */
export function makeUsable(
  planning: Planning,
  nodes: readonly StartedNode[],
  first: StartedNode,
  reachable: Gate,
  supplied: Gate,
): void {
  const { graph, record, observed, digests, joined } = planning;
  const { dns, proxy } = record.spec.kubeadm?.clusterConfiguration ?? {};
  const drifted = (part: Installation): boolean => hasDrifted(observed, part);
  const has = (part: Installation): boolean => record.installed.includes(part) && !drifted(part);
  const networked = expectsNetwork(record, observed);
  const growing = nodes.some(({ node }) => !joined(node));

  const proxying = graph.cluster("kube-proxy.install", {
    after: [reachable],
    unless: has("kube-proxy") || proxy?.disabled,
  });
  const rules = graph.cluster("kubeadm.join-rules", { after: [reachable], unless: has("join rules") });
  const uploaded = graph.cluster("kubeadm.upload-config", {
    after: [reachable, first.kubelet],
    unless: has("configuration"),
  });
  const applied = graph.cluster("manifests.apply", {
    after: [proxying, first.controlling, reachable],
    unless: digests.manifests === undefined || digests.manifests === record.manifestsDigest,
  });
  const charted = planEarlyCharts(planning, applied);

  const ready = nodes.map(({ node, kubelet }) => {
    const condition = observed.kubeNodes?.get(node.name)?.condition;
    if (!networked)
      return graph.node("node.wait-reported", node, {
        after: [kubelet],
        unless: condition === "no-network" && joined(node),
      });
    const network = record.spec.network.cni === "none" ? charted : [];
    return graph.node("node.wait", node, { after: [kubelet, network], unless: condition === "ready" && joined(node) });
  });
  const usable = nodes.map(({ node }, index) =>
    networked
      ? graph.node("services.wait", node, {
          after: [ready[index] ?? [], proxying, first.controlling],
          unless: joined(node) && !drifted("kube-proxy"),
        })
      : (ready[index] ?? []),
  );

  // CoreDNS, like most add-ons, hangs for 30 s if it starts on a node before Services work there.
  const installed = graph.cluster("dns.install", {
    after: [...usable, reachable],
    unless: has("dns") || dns?.disabled,
  });
  const excused = record.excused?.includes("DNS");
  const checksDns = networked && !dns?.disabled && !excused;
  const spread = graph.cluster("dns.spread", { after: [installed], unless: !(checksDns && has("dns") && growing) });
  const answers = observed.dns?.ok === true && !drifted("dns");
  const answering = graph.cluster("dns.wait", {
    after: [spread],
    unless: !checksDns || (!growing && answers),
  });

  planAddons(planning, [...ready, first.controlling, reachable, supplied], usable.flat(), applied);
  for (const [index, { node, controlling }] of nodes.entries()) {
    const unverified = !joined(node) || (index === 0 && !answers);
    const checked = graph.node("dns.check", node, { after: [answering], unless: !(checksDns && unverified) });
    if (!joined(node)) {
      graph.node("node.finish", node, { after: [checked, controlling, rules, uploaded] });
      continue;
    }
    // Labels come last, so that servers are tainted only once an agent can take their workloads.
    const patch = labelsPatch(wantedLabels(record.spec, node), observed.kubeNodes?.get(node.name));
    graph.node("node.register", node, { after: [growing ? answering : []], unless: patch === undefined });
  }
}
