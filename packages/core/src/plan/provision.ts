import { sha256 } from "@quorate/sdk/internal";
import { balancerTargets, hasOwnBalancer, nextEndpoint, routeTable } from "../cluster/addresses.ts";
import { refusesAnonymous } from "../cluster/anonymous.ts";
import { credentialsDigest, networkMark } from "../cluster/digests.ts";
import { hasDrifted, restorable } from "../cluster/drift.ts";
import type { Observation } from "../cluster/observation.ts";
import { isPublished } from "../cluster/ports.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import type { ClusterNode } from "../cluster/record-access.ts";
import type { Gate, Graph } from "./graph.ts";
import { NO_REGISTRIES, type Planning, type PreparedNode } from "./planning.ts";

/** Installs what a booted machine needs to run Kubernetes: the bundle, the right binaries, and the HTTP proxy. */
export function provision(
  graph: Graph,
  record: ClusterRecord,
  { nodes }: Observation,
  node: ClusterNode,
  booted: Gate,
): Gate {
  const marks = nodes.get(node.name)?.facts?.marks;
  const installed = graph.node("bundle.install", node, { after: [booted], unless: !record.bare || !!marks?.bundle });
  // The binaries may be too old (a node image from before an upgrade) or too new (an older snapshot was restored).
  const { upgraded, kubernetes } = record.platform ?? {};
  const differs = marks?.binaries ? marks.binaries !== kubernetes : upgraded && (!record.bare || marks?.bundle);
  const unless = !differs || !kubernetes || !!marks?.prepared;
  const staged = graph.node("bundle.stage", node, { after: [installed], unless });
  const current = graph.node("binaries.install", node, { after: [staged], unless });
  return graph.node("proxy.set", node, { after: [current], unless: !record.spec.proxy || !!marks?.proxy });
}

/** Prepares all machines in parallel, up to the point where Kubernetes can start on them. */
export function prepareMachines(
  { graph, record, observed, digests, mark, joined }: Planning,
  nodes: readonly ClusterNode[],
): { machines: PreparedNode[]; endpoint: Gate; versionsRead: Gate } {
  const machineOf = (name: string) => observed.nodes.get(name)?.machine;
  const settled = nodes.every((node) => node.role === "agent" || joined(node)) && observed.endpoint?.ok === true;
  const pki = graph.cluster("pki.create", { unless: record.authorities !== undefined });
  // The balancers' health checks may need a certificate.
  const signer = refusesAnonymous(record.spec) ? pki : [];
  const endpoint = graph.cluster("endpoint.publish", { after: [signer], unless: settled });
  // Whatever stopped the endpoint may have stopped the published ports too.
  const published = graph.cluster("ports.publish", {
    unless: isPublished(record) && (settled || !record.published) && !hasDrifted(observed, "ports"),
  });

  const boot = (node: ClusterNode): Gate => graph.node("machine.ensure", node, { unless: !!machineOf(node.name) });
  const boots = new Map(nodes.map((node) => [node.name, boot(node)]));
  const allBooted = [...boots.values()].flat();
  const addresses = graph.cluster("machines.list", { after: [allBooted], unless: allBooted.length === 0 });
  const provisioned = new Map(
    nodes.map((node) => [node.name, provision(graph, record, observed, node, boots.get(node.name) ?? [])]),
  );
  const versionsRead = graph.node(
    "versions.read",
    { name: record.seed },
    { after: [provisioned.get(record.seed) ?? []], unless: record.platform !== undefined },
  );
  const targets = sha256(balancerTargets(record, (name) => machineOf(name)?.address));
  const routes = networkMark(routeTable(record, machineOf));
  const hasLoads = [...observed.nodes.values()].some(({ facts }) => facts?.marks.images);

  const machines = nodes.map((node): PreparedNode => {
    const own = (name: "files" | "registries"): string | undefined => (digests.unsure ? mark(node, name) : undefined);
    const [files, registries] = [own("files") ?? digests.files[node.role], own("registries") ?? digests.registries];
    // A file that is new in the spec is also missing from the machine, but that is not drift.
    const drifted = restorable(record, node, observed).some((part) => part !== "files" || mark(node, part) === files);
    const booted = graph.node("setup.restore", node, {
      after: [provisioned.get(node.name) ?? [], drifted ? published : []],
      unless: !drifted,
    });
    // A rollout passes over a server that has yet to join, whose keys for Secrets may so have been dropped.
    const isStale =
      node.role === "server" && !node.voted && mark(node, "certificates") !== credentialsDigest(record, node.role);
    const issued = graph.node("certificates.issue", node, {
      after: [booted, pki, endpoint],
      unless: !!mark(node, "certificates") && !isStale,
    });
    const copied = graph.node("files.copy", node, {
      after: [booted],
      unless: files === undefined || mark(node, "files") === files,
    });
    const pulling = graph.node("registries.set", node, {
      after: [booted, record.spec.localRegistry ? published : []],
      unless: (mark(node, "registries") ?? NO_REGISTRIES) === (registries ?? NO_REGISTRIES),
    });
    const balanced = graph.node("balancer.configure", node, {
      after: [booted, addresses, versionsRead, signer],
      unless: !hasOwnBalancer(record, node) || !!nextEndpoint(record) || mark(node, "balancer") === targets,
    });
    const configured = graph.node("kubeadm.configure", node, {
      after: [issued, copied, pulling, versionsRead, balanced],
      unless: !!mark(node, "prepared"),
    });
    // Before the kubelet starts, so that no pod can ask for one of them in vain.
    const prepared = graph.node("images.copy", node, {
      after: [configured],
      unless: !hasLoads || !!mark(node, "kubelet"),
    });
    const routed = graph.node("routes.set", node, {
      after: [addresses, booted],
      unless: record.spec.network.cni === "none" || mark(node, "network") === routes,
    });
    return { node, prepared, routed };
  });
  return { machines, endpoint, versionsRead };
}
