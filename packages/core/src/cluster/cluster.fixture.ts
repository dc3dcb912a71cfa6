// Records and observations for tests of the pure code.
import { peerUrl, routeTable } from "./addresses.ts";
import { networkMark } from "./digests.ts";
import { labelsPatch, wantedLabels } from "./labels.ts";
import { withSpec } from "./membership.ts";
import { withDefaults } from "./merge-spec.ts";
import { nodesIn } from "./record-access.ts";

const REPORT = { knowsLeader: true, revision: 1, databaseBytes: 1, alarms: [] };

export const NO_FILES = { files: {} };

export function newCluster(spec = {}) {
  const full = withDefaults({ name: "demo", ...spec });
  const operation = { id: "op", cluster: "demo", clusterId: "id", kind: "create", state: "running", steps: 0 };
  const blank = {
    version: 1,
    id: "id",
    name: "demo",
    stage: "building",
    exposed: true,
    nodes: [],
    lastSlot: 0,
    localPort: 20_000,
    installed: [],
    operation,
  };
  return withSpec({ ...blank, spec: full }, full);
}

export function builtCluster(spec) {
  const record = newCluster(spec);
  return {
    ...record,
    stage: "built",
    operation: { ...record.operation, state: "succeeded" },
    nodes: nodesIn(record).map(({ name, slot, podCIDR, role }) => ({
      name,
      slot,
      podCIDR,
      voted: role === "server",
      ...(role === "server" && { peerUrl: peerUrl(`10.0.0.${10 + slot}`) }),
    })),
    authorities: {},
    platform: { kubernetes: "v1.34.3", isolation: "container", etcdImage: "etcd:3", pinned: {} },
    endpoint: { host: "10.0.0.2", port: 6443 },
    access: "published",
    installed: ["configuration", "join rules", "kube-proxy", "dns", "storage"],
  };
}

export const grown = (record, change) => withSpec(record, { ...record.spec, ...change });

export const nothing = () => ({ nodes: new Map() });

export function healthy(record) {
  const all = nodesIn(record);
  const addressOf = (name) => `10.0.0.${10 + all.find((node) => node.name === name).slot}`;
  const marks = {
    certificates: "done",
    prepared: "done",
    kubelet: "done",
    joined: "done",
    network: networkMark(routeTable(record, (name) => ({ address: addressOf(name) }))),
  };
  const seen = ({ name, role }) => ({
    machine: { name, state: "running", address: addressOf(name), isolation: "container" },
    facts: { marks, etcdData: role === "server" },
    ...(role === "server" && { etcd: { ok: true, leads: name === record.seed, report: REPORT }, api: { ok: true } }),
  });
  const kubeNode = (node) => ({
    name: node.name,
    condition: "ready",
    message: "",
    ...labelsPatch(wantedLabels(record.spec, node)),
  });
  return {
    nodes: new Map(all.map((node) => [node.name, seen(node)])),
    members: all
      .filter(({ role }) => role === "server")
      .map(({ name, slot }) => ({ id: String(slot), name, peerUrl: peerUrl(addressOf(name)), votes: true })),
    kubeNodes: new Map(all.map((node) => [node.name, kubeNode(node)])),
    endpoint: { ok: true },
    dns: { ok: true },
  };
}

export function stop(observed, ...names) {
  for (const name of names)
    observed.nodes.set(name, { machine: { ...observed.nodes.get(name).machine, state: "stopped" } });
  return observed;
}
