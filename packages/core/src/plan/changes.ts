// The changes of spec that a live cluster cannot take.

import { isDeepStrictEqual } from "node:util";
import { type Finding, type FullSpec, isMapping, nodesOf, ProblemError, problem, quote } from "@quorate/sdk/internal";
import { isSameNode } from "../cluster/membership.ts";
import type { ClusterRecord } from "../cluster/record.ts";

const describe = (value: unknown): string => (value === undefined ? "unset" : quote(value));

/** An empty list or mapping says no more than an omitted one. */
function* differences(path: string, from: unknown, to: unknown): Generator<Finding> {
  if (isMapping(from) || isMapping(to)) {
    const [before, after] = [from, to].map((value) => (isMapping(value) ? value : {}));
    for (const key of new Set(Object.keys({ ...before, ...after })))
      yield* differences(`${path}.${key}`, before?.[key], after?.[key]);
  } else if (!isDeepStrictEqual(from ?? [], to ?? [])) {
    yield { path, message: `cannot change on a live cluster, from ${describe(from)} to ${describe(to)}` };
  }
}

/** A host may be reached in a new way, but keeps its address. */
function* nodeChanges(from: FullSpec, to: FullSpec, borrowed: boolean): Generator<Finding> {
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

export const driverChange = (from: FullSpec, name: unknown): Finding[] => [
  ...differences("driver", from.driver.name, name),
];

export function impossibleChanges({ spec: from, localPort, borrowed }: ClusterRecord, to: FullSpec): Finding[] {
  const fixed = ({ driver, network, kubernetes, kubeadm, etcd, proxy, api }: FullSpec): Record<string, unknown> => ({
    driver: borrowed ? undefined : driver,
    network,
    kubernetes: { version: kubernetes?.version },
    kubeadm,
    // The client's files may move.
    etcd: { external: { endpoints: etcd?.external?.endpoints } },
    proxy,
    api: { ...api, port: api?.port ?? localPort, sans: api?.sans?.toSorted() },
  });
  const [before, after] = [fixed(from), fixed(to)];
  return [
    ...Object.keys(before).flatMap((key) => [...differences(key, before[key], after[key])]),
    ...nodeChanges(from, to, borrowed),
  ];
}
