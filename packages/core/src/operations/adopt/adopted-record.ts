// Builds the record of a running cluster from what its machines report. Changes nothing.
import {
  API_PORT,
  type Call,
  defaultNodeName,
  type FullSpec,
  freePort,
  meetsVersion,
  messageOf,
  type NodeSpec,
  nodesOf,
  type Role,
  type Spec,
  splitHostPort,
} from "@quorate/sdk/internal";
import { withFoundAddons } from "../../addons/install.ts";
import { listNodes } from "../../clients/kube/nodes.ts";
import { hasIpv6, peerUrl } from "../../cluster/addresses.ts";
import { isByHand, isOutdated } from "../../cluster/digests.ts";
import { labelsOn } from "../../cluster/labels.ts";
import { withSpec } from "../../cluster/membership.ts";
import { writtenAs } from "../../cluster/merge-spec.ts";
import type { KubeNode } from "../../cluster/observation.ts";
import { portsOf } from "../../cluster/ports.ts";
import type { ClusterRecord, Installation, NodeRecord, Rollout } from "../../cluster/record.ts";
import { isChangingKey, withWantedKey } from "../../cluster/secret-keys.ts";
import { withSafeDefaults } from "../../cluster/security.ts";
import type { NodeMetadata } from "../../kubeadm/node-metadata.ts";
import { readPlatform } from "../../kubeadm/platform.ts";
import { haveOneKey } from "../../pki/authorities.ts";
import type { Session } from "../../session/session.ts";
import { cannotAdopt, caOn, type DiscoveredNode, pkiOn, securityOn } from "./discovered-node.ts";
import { findSettings } from "./found-settings.ts";

type ListedNode = Exclude<FullSpec["servers"], number>[number];

const roleOf = ({ metadata, serves }: DiscoveredNode): Role => metadata?.node.role ?? (serves ? "server" : "agent");

function assertAdoptable(node: DiscoveredNode, { name: cluster, spec }: ClusterRecord): void {
  const { machine, nodeName, serves, lacks, metadata } = node;
  const { name } = machine;
  const listed = nodesOf(spec).find((each) => each.name === name);
  if (metadata && metadata.name !== cluster)
    throw cannotAdopt(`${name} is a node of ${metadata.name}`, `Give the file \`name: ${metadata.name}\`.`);
  if (nodeName !== name)
    throw cannotAdopt(`${name} is the Node ${nodeName}`, `Give it \`name: ${nodeName}\` in the file.`);
  if (!metadata && (listed?.role === "server") !== (serves !== undefined))
    throw cannotAdopt(
      `${name} runs ${serves ? "an" : "no"} API server`,
      `List it under \`${serves ? "servers" : "agents"}\`.`,
    );
  if (lacks.length > 0)
    throw cannotAdopt(`${name} lacks ${lacks.join(", ")}`, "Quorate works with containerd and its `ctr`.");
  if (serves && serves.port !== API_PORT) throw cannotAdopt(`${name}'s API server is not on port ${API_PORT}`);
}

function assertOneCluster(members: readonly DiscoveredNode[], [first, ...others]: readonly DiscoveredNode[]): void {
  const ids = new Set(members.flatMap(({ metadata }) => metadata?.id ?? []));
  const foreign = others.find((other) => first && !haveOneKey(caOn(other, "cluster"), caOn(first, "cluster")));
  if (foreign)
    throw cannotAdopt(
      `${first?.machine.name} and ${foreign.machine.name} sign with different CAs`,
      "They belong to two clusters, or a CA rotation is in progress, which needs the record or a snapshot to finish.",
    );
  if (ids.size > 1) throw cannotAdopt(`The hosts are of several clusters: ${[...ids].join(", ")}`);
}

/** The spec's `servers` or `agents`: a count if every node has its default name and no settings, or else a list. */
function listOf({ spec }: ClusterRecord, members: readonly DiscoveredNode[], role: Role): FullSpec["servers"] {
  const listed = new Map<string, Partial<NodeSpec>>(nodesOf(spec).map((node) => [node.name, node]));
  const nodes = members
    .filter((member) => roleOf(member) === role)
    .sort((a, b) => a.machine.name.localeCompare(b.machine.name, "en", { numeric: true }))
    .map(({ machine: { name }, metadata }) => {
      const { role: _role, ...settings } = listed.get(name) ?? {};
      return { ...(metadata?.node.machine && { machine: metadata.node.machine }), ...settings, name } as ListedNode;
    });
  const plain = nodes.every(
    (node, index) => node.name === defaultNodeName(spec.name, role, index) && Object.keys(node).length === 1,
  );
  return plain ? nodes.length : nodes;
}

function nodeRecords(
  record: ClusterRecord,
  members: readonly DiscoveredNode[],
  kubeNodes: ReadonlyMap<string, KubeNode>,
) {
  let slot = Math.max(0, ...members.map(({ metadata }) => metadata?.node.slot ?? 0));
  const blocks = [...kubeNodes.values()].flatMap(({ podCIDR }) => podCIDR ?? []);
  const spare = withSpec({ ...record, nodes: [] }, record.spec, blocks).nodes;
  return members.map((member): NodeRecord => {
    const { machine, serves, metadata } = member;
    const { name } = machine;
    const node = kubeNodes.get(name);
    if (!node) throw cannotAdopt(`The cluster has no Node ${name}`, "Leave it out of the file, or remove its machine.");
    // Where IPv6 is primary, the API server names no IPv4 address. Where it is alone, nor does the Node.
    const address = serves?.address || node.address || machine.address;
    return {
      name,
      slot: metadata?.node.slot ?? ++slot,
      podCIDR: node.podCIDR ?? spare.find((each) => each.name === name)?.podCIDR ?? "",
      voted: roleOf(member) === "server",
      peerUrl: serves && !record.spec.etcd?.external ? peerUrl(address) : undefined,
      ip: record.bare ? address : undefined,
      ipv6: record.bare && hasIpv6(record.spec) ? node.ipv6Address : undefined,
      handBuilt: metadata ? metadata.node.handBuilt : true,
    };
  });
}

/** A node whose entry omits its labels or taints keeps those that it has. */
function withLabels(spec: FullSpec, kubeNodes: ReadonlyMap<string, KubeNode>): FullSpec {
  const nodes = nodesOf(spec).map((entry) => {
    const node = kubeNodes.get(entry.name);
    return { ...(node && labelsOn(spec, entry, node)), ...entry };
  });
  return { ...spec, servers: writtenAs(spec.name, "server", nodes), agents: writtenAs(spec.name, "agent", nodes) };
}

/** Merges a node's stored metadata into the record. The file's driver settings win over the stored ones. */
function withMetadata(record: ClusterRecord, { id, cluster }: NodeMetadata, given: FullSpec["driver"]): ClusterRecord {
  const driver = record.borrowed ? record.spec.driver : { ...cluster?.spec.driver, ...given };
  return { ...record, ...cluster, id, spec: { ...record.spec, ...cluster?.spec, driver } };
}

async function withFoundSettings(
  session: Session,
  file: Spec,
  servers: readonly DiscoveredNode[],
  call: Call,
): Promise<ClusterRecord> {
  const { name = "" } = servers[0]?.machine ?? {};
  const found = await findSettings(session, file, servers, call);
  const api = file.api?.port ? { ...found.spec.api, port: file.api.port } : found.spec.api;
  // Keep the file's bundle for the first rollout, unless the file asks for another version.
  const { version: asked, bundle } = file.kubernetes ?? {};
  const { version = "" } = found.spec.kubernetes ?? {};
  const kubernetes = { version, ...(bundle && meetsVersion(version, asked ?? version) && { bundle }) };
  const record = { ...session.record, spec: { ...session.record.spec, ...found.spec, api, kubernetes } };
  // Ignore any HAProxy or keepalived image that the host happens to have: it is not the bundle's.
  const platform = {
    ...(await session.drafting(record, (drafted) => readPlatform(drafted, name, call))),
    balancerImage: undefined,
    vipImage: undefined,
  };
  const endpoint = splitHostPort(found.endpoint ?? servers[0]?.serves?.address ?? "");
  return { ...record, platform, endpoint, handBuilt: { kubelet: found.kubelet } };
}

/** The rollout that outdated nodes need. Hand-built nodes always do, so that no manifest can bootstrap a new etcd. */
function rolloutOf(
  record: ClusterRecord,
  members: readonly DiscoveredNode[],
  kubeNodes: ReadonlyMap<string, KubeNode>,
): Rollout | undefined {
  const outdated = members.filter((member) => isOutdated(record, roleOf(member), member.marks));
  const versions = members.map(({ machine }) => kubeNodes.get(machine.name)?.kubeletVersion);
  const takesOver = members.some(({ marks }) => isByHand(marks));
  const from = takesOver ? undefined : versions.find((version) => version !== record.platform?.kubernetes);
  return outdated.length > 0 || isChangingKey(record) ? { takesOver: takesOver || undefined, from } : undefined;
}

interface Adoption {
  /** As the user wrote it. */
  readonly file: Spec;
  /** The file's settings for the driver, over those of the client's environment. */
  readonly driver: FullSpec["driver"];
  /** The local ports of the daemon's other clusters. */
  readonly ports: readonly number[];
}

/** Expects a session whose record is the provisional one, with the file's nodes. */
export async function adoptedRecord(
  session: Session,
  discovered: readonly DiscoveredNode[],
  { file, driver, ports }: Adoption,
  call: Call,
): Promise<ClusterRecord> {
  const members = discovered.filter(({ nodeName }) => nodeName !== undefined);
  const servers = members.filter(({ serves }) => serves);
  const [first] = servers;
  if (!first) throw cannotAdopt("None of the machines runs a control plane that kubeadm has set up");
  for (const member of members) assertAdoptable(member, session.record);
  assertOneCluster(members, servers);

  const [metadata] = servers
    .flatMap((server) => server.metadata ?? [])
    .sort((a, b) => b.writtenAt.localeCompare(a.writtenAt));
  const lists = {
    servers: listOf(session.record, members, "server"),
    agents: listOf(session.record, members, "agent"),
  };
  const known = metadata ? withMetadata(session.record, metadata, driver) : session.record;
  // The record says what runs. What the file asks of `security` beyond that is a change for `apply`.
  const security = metadata?.cluster?.spec.security;
  // Policies come from the file. Without one for renewal, a cluster that was made safe by default stays so.
  const policies = security?.harden === undefined ? known.spec : withSafeDefaults(known.spec, []);
  const spec = { ...policies, security, ...lists, ...(servers.length % 2 === 0 && { allowEven: true }) };
  const authorities = await pkiOn(first, spec);
  const secured = withWantedKey({ ...known, spec, ...securityOn(servers, spec) });
  const keyed = withSpec({ ...secured, authorities, nodes: [], lastSlot: 0 }, spec);
  const { record, kubeNodes } = await session.drafting(keyed, async (drafted) => {
    drafted.remember(...members.map(({ machine }) => ({ ...machine, state: "running" as const })));
    const kubeNodes = await listNodes(drafted.kube(first.machine.name), call.signal).catch((error: unknown) => {
      throw cannotAdopt(
        `${first.machine.name}'s API server does not answer: ${messageOf(error)}`,
        "A cluster is adopted while it runs.",
      );
    });
    const found = metadata ? keyed : await withFoundSettings(drafted, file, servers, call);
    return { kubeNodes, record: await withFoundAddons(found, drafted.kube(first.machine.name), call.signal) };
  });
  const nodes = nodeRecords(record, members, kubeNodes).sort((a, b) => a.slot - b.slot);
  const { dns, proxy } = record.spec.kubeadm?.clusterConfiguration ?? {};
  const addons = [!proxy?.disabled && "kube-proxy", !dns?.disabled && "dns"].filter(Boolean) as Installation[];
  return {
    ...record,
    spec: withLabels(record.spec, kubeNodes),
    nodes,
    lastSlot: nodes.at(-1)?.slot ?? 0,
    seed: first.machine.name,
    localPort: ports.includes(record.localPort) && !record.exposed ? await freePort() : record.localPort,
    installed: ["configuration", "join rules", ...addons],
    // Assume that the ports are published. The next apply checks that with the driver.
    published:
      metadata && !record.bare && portsOf(record.spec).length > 0 ? { ports: portsOf(record.spec) } : undefined,
    roll: rolloutOf(record, members, kubeNodes),
  };
}
