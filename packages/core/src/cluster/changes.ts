// Finds the spec changes that a live cluster cannot take, and those that remove something from it.

import {
  FIELDS,
  type Finding,
  type FullSpec,
  ProblemError,
  problem,
  quote,
  rivalFlagOf,
  type SpecChange,
} from "@quorate/sdk/internal";
import { changesBetween, type FieldChange } from "./diff.ts";
import type { ClusterRecord } from "./record.ts";
import { hasKey } from "./secret-keys.ts";
import { isRolledOut } from "./spec-keys.ts";

const describe = (value: unknown): string => (value === undefined ? "unset" : quote(value));

const impossible = ({ path, from, to }: SpecChange): Finding => ({
  path,
  message: `cannot change on a live cluster, from ${describe(from)} to ${describe(to)}`,
});

export function cannotChange(name: string, findings: readonly Finding[]): ProblemError {
  const keys = [...new Set(findings.map(({ path }) => path))].join(", ");
  const hint = `Keep the present values, which \`quorate spec ${name}\` shows, or delete the cluster and create it again.`;
  return new ProblemError({
    ...problem("cannot-change", `${name} cannot take the change to ${keys}`, hint),
    findings: [...findings],
    refused: true,
  });
}

export const driverChange = ({ driver }: FullSpec, to: unknown): Finding[] =>
  driver.name === to ? [] : [impossible({ path: "driver", from: driver.name, to })];

/** Naming the API port that the daemon has already chosen is no change. */
export function changesTo({ spec, localPort }: ClusterRecord, to: FullSpec): FieldChange[] {
  const withPort = (each: FullSpec): FullSpec => ({ ...each, api: { ...each.api, port: each.api?.port ?? localPort } });
  return changesBetween(withPort(spec), withPort(to));
}

function isImpossible({ stage, borrowed, spec }: ClusterRecord, to: FullSpec, { field, path }: FieldChange): boolean {
  const { onChange, fixed = [], login } = FIELDS[field];
  if (fixed.some((key) => path.startsWith(`${field}.${key}`))) return true;
  if (onChange === "refuse") return !(login && borrowed);
  // A cluster that has never been Ready cannot take a rollout.
  if (stage !== "built") return isRolledOut(field);
  // keepalived holds one address, so the old floating address would vanish before the nodes had the new endpoint.
  return onChange === "move" && !(to.api?.endpoint || (to.api?.vip && !spec.api?.vip));
}

const LOSES_KEY: Finding = {
  path: "kubeadm.clusterConfiguration.apiServer.extraArgs",
  message:
    "cannot have `encryption-provider-config` while Secrets are under Quorate's key. Apply `security.encryptSecrets: false` first",
};

export const impossibleChanges = (record: ClusterRecord, to: FullSpec): Finding[] => [
  ...changesTo(record, to)
    .filter((change) => isImpossible(record, to, change))
    .map(impossible),
  ...(hasKey(record) && rivalFlagOf(to, "encryptSecrets") ? [LOSES_KEY] : []),
];

/** Describes each setting that differs between the cluster and a file, and whether `apply` can change it. */
export function describeChanges(record: ClusterRecord, to: FullSpec): string[] {
  return changesTo(record, to).flatMap((change) => {
    const fixed = isImpossible({ ...record, stage: "built" }, to, change);
    if (!fixed && !isRolledOut(change.field)) return [];
    const then = fixed ? "That cannot change, so correct the file" : "`quorate apply` changes that";
    return `${change.path} is ${describe(change.from)} in the cluster, and ${describe(change.to)} in the file. ${then}.`;
  });
}

/** Describes the changes that remove something, as a loss for the user to confirm. */
export function removalsAmong(changes: readonly FieldChange[]): string[] {
  const removed = changes.filter(({ field, to }) => to === undefined && FIELDS[field].removable);
  const named = removed.map(({ path, from }) => `${path} ${quote(from)}`);
  return removed.length > 0 ? [`This removes ${named.join(", ")}`] : [];
}
