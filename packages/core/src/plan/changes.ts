// The changes of spec that a live cluster cannot take.

import { isDeepStrictEqual } from "node:util";
import { type Finding, type FullSpec, isMapping, nodesOf, ProblemError, problem, quote } from "@quorate/sdk/internal";
import { isSameNode } from "../cluster/membership.ts";
import type { ClusterRecord } from "../cluster/record.ts";

const describe = (value: unknown): string => (value === undefined ? "unset" : quote(value));

interface Difference {
  readonly path: string;
  readonly from: string;
  readonly to: string;
}

const impossible = ({ path, from, to }: Difference): Finding => ({
  path,
  message: `cannot change on a live cluster, from ${from} to ${to}`,
});

/** An empty list or mapping says no more than an omitted one. */
function* differences(path: string, from: unknown, to: unknown): Generator<Difference> {
  if (isMapping(from) || isMapping(to)) {
    const [before, after] = [from, to].map((value) => (isMapping(value) ? value : {}));
    for (const key of new Set(Object.keys({ ...before, ...after })))
      yield* differences(`${path}.${key}`, before?.[key], after?.[key]);
  } else if (!isDeepStrictEqual(from ?? [], to ?? [])) {
    yield { path, from: describe(from), to: describe(to) };
  }
}

/** A host may be reached in a new way, but keeps its address. */
function* nodeChanges(from: FullSpec, to: FullSpec, borrowed: boolean): Generator<Difference> {
  const wanted = new Map(nodesOf(to).map((node) => [node.name, node]));
  for (const node of nodesOf(from)) {
    const key = borrowed ? "address" : "machine";
    const later = wanted.get(node.name);
    if (isSameNode(node, later)) yield* differences(`${node.role}s[${node.name}].${key}`, node[key], later?.[key]);
  }
}

export function cannotChange(name: string, findings: readonly Finding[]): ProblemError {
  const keys = [...new Set(findings.map(({ path }) => path))].join(", ");
  const hint = `Keep the present values, which \`quorate spec ${name}\` shows, or delete the cluster and create it again.`;
  return new ProblemError({
    ...problem("cannot-change", `${name} cannot take the change to ${keys}`, hint),
    findings: [...findings],
    refused: true,
  });
}

export const driverChange = (from: FullSpec, name: unknown): Finding[] =>
  [...differences("driver", from.driver.name, name)].map(impossible);

/** What the control plane is made from, in a form that can be compared. */
const settingsIn = (record: ClusterRecord, { kubernetes, network, api, etcd, proxy, kubeadm }: FullSpec) => ({
  kubernetes: { version: kubernetes?.version },
  network,
  api: { ...api, port: api?.port ?? record.localPort, sans: api?.sans?.toSorted() },
  etcd,
  proxy,
  kubeadm,
});

const differencesIn = (before: Record<string, unknown>, after: Record<string, unknown>): Difference[] =>
  Object.keys(before).flatMap((key) => [...differences(key, before[key], after[key])]);

/** What no roll can change. A cluster that has never been Ready cannot be rolled at all. */
function fixedIn(record: ClusterRecord, spec: FullSpec, to: FullSpec): Record<string, unknown> {
  const { network, kubernetes, kubeadm, etcd, proxy, api } = settingsIn(record, spec);
  const { etcd: own, dns, proxy: kubeProxy } = kubeadm?.clusterConfiguration ?? {};
  const always = {
    driver: record.borrowed ? undefined : spec.driver,
    network,
    // The client's files may move.
    etcd: { external: { endpoints: etcd?.external?.endpoints } },
    proxy,
  };
  if (record.stage !== "built") return { ...always, kubernetes, kubeadm, api };
  // keepalived holds one address, so the old one would go before the nodes had the new.
  const moves = to.api?.endpoint || (to.api?.vip && !record.spec.api?.vip);
  const clusterConfiguration = {
    etcd: { local: { dataDir: own?.local?.dataDir } },
    dns: { disabled: dns?.disabled },
    proxy: { disabled: kubeProxy?.disabled },
  };
  return {
    ...always,
    kubeadm: { clusterConfiguration, kubeProxyConfiguration: kubeadm?.kubeProxyConfiguration },
    api: { port: api.port, ...(!moves && { endpoint: api.endpoint, vip: api.vip }) },
  };
}

export function impossibleChanges(record: ClusterRecord, to: FullSpec): Finding[] {
  const [before, after] = [fixedIn(record, record.spec, to), fixedIn(record, to, to)];
  return [...differencesIn(before, after), ...nodeChanges(record.spec, to, record.borrowed)].map(impossible);
}

/** How the settings of a cluster differ from a file's, and whether an apply can do anything about each. */
export function describeChanges(record: ClusterRecord, to: FullSpec): string[] {
  const fixed = impossibleChanges({ ...record, stage: "built" }, to).map(({ path }) => path);
  return differencesIn(settingsIn(record, record.spec), settingsIn(record, to)).map(({ path, from, to: wanted }) => {
    const then = fixed.includes(path) ? "That cannot change, so correct the file" : "`quorate apply` changes that";
    return `${path} is ${from} in the cluster, and ${wanted} in the file. ${then}.`;
  });
}
