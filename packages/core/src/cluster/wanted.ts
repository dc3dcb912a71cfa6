// From the spec that a client sent to the one that a cluster should have.
import { isDeepStrictEqual } from "node:util";
import {
  countOf,
  DEFAULT_DRIVER,
  DEFAULT_NETWORK,
  defaultNodeName,
  type FullSpec,
  meetsVersion,
  nodesOf,
  type Role,
  type Spec,
} from "@quorate/sdk/internal";

export const withDefaults = (spec: Spec): FullSpec => ({
  apiVersion: "quorate/v1",
  ...spec,
  driver: { name: DEFAULT_DRIVER, ...spec.driver },
  network: { ...DEFAULT_NETWORK, ...spec.network },
  servers: spec.servers ?? 1,
  agents: spec.agents ?? 0,
});

/** The settings that all of these nodes have. One with a name of its own is no model for others. */
function sharedBy(cluster: string, role: Role, nodes: Exclude<FullSpec["servers"], number>): object {
  const [first = {}] = nodes;
  const plain = nodes.every(({ name }, index) => !name || name === defaultNodeName(cluster, role, index));
  const shared = (["machine", "labels", "taints"] as const).filter(
    (key) => plain && first[key] && nodes.every((node) => isDeepStrictEqual(node[key], first[key])),
  );
  return Object.fromEntries(shared.map((key) => [key, first[key]]));
}

/** A list keeps its nodes' names and settings when a count resizes it. */
export function resized(spec: FullSpec, role: Role, count: number): FullSpec["servers"] {
  const nodes = role === "server" ? spec.servers : spec.agents;
  if (!Array.isArray(nodes)) return count;
  const taken = new Set(nodesOf(spec).map(({ name }) => name));
  const list = nodes.slice(0, count);
  const shared = sharedBy(spec.name, role, nodes);
  for (let index = list.length; list.length < count; index++) {
    const name = defaultNodeName(spec.name, role, index);
    if (!taken.has(name)) list.push({ ...shared, name });
  }
  return list;
}

/** A hand-built cluster has settings that no file of the user's ever had, so a file's silence does not remove them. */
function inherited({ api, kubeadm }: Spec, stored: FullSpec): Pick<Spec, "api" | "kubeadm"> {
  const { endpoint, vip, sans } = stored.api ?? {};
  const kept = { ...(!api?.endpoint && !api?.vip && { endpoint, vip }), sans };
  return {
    api: { ...kept, ...api },
    kubeadm: { clusterConfiguration: stored.kubeadm?.clusterConfiguration, ...kubeadm },
  };
}

/** What was settled at creation, each count, `patience`, `protect`, `maxUnavailable` and the policies stay where a later spec is silent. */
export function overStored(spec: Spec, stored: FullSpec, handBuilt = false): FullSpec {
  const asked = spec.kubernetes?.version;
  const running = stored.kubernetes?.version;
  const version = asked && !(running && meetsVersion(running, asked)) ? asked : running;
  const servers = spec.servers ?? stored.servers;
  const bundle = spec.kubernetes?.bundle ?? (version === running ? stored.kubernetes?.bundle : undefined);
  const maxUnavailable = spec.maxUnavailable ?? stored.maxUnavailable;
  const protect = spec.protect ?? stored.protect;
  const patience = spec.patience ?? stored.patience;
  const autoRepair = spec.autoRepair ?? stored.autoRepair;
  return {
    apiVersion: "quorate/v1",
    ...spec,
    ...(handBuilt && inherited(spec, stored)),
    driver: { ...stored.driver, ...spec.driver },
    ...((version ?? bundle) && { kubernetes: { version, bundle } }),
    network: { ...stored.network, ...spec.network },
    servers,
    agents: spec.agents ?? stored.agents,
    ...(countOf(servers) % 2 === 0 && { allowEven: spec.allowEven ?? stored.allowEven }),
    ...(protect !== undefined && { protect }),
    ...(patience !== undefined && { patience }),
    ...(autoRepair !== undefined && { autoRepair }),
    ...(maxUnavailable !== undefined && { maxUnavailable }),
    ...(stored.certificates?.renewBefore && {
      certificates: { renewBefore: stored.certificates.renewBefore, ...spec.certificates },
    }),
    ...(stored.snapshots && { snapshots: { ...stored.snapshots, ...spec.snapshots } }),
  };
}
