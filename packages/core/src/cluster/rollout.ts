// When a change needs a rollout, and how a failed rollout is taken out of the record.
import type { FullSpec } from "@quorate/sdk/internal";
import { nextEndpoint } from "./addresses.ts";
import { currentMarks, digestOf } from "./digests.ts";
import type { ClusterPki, ClusterRecord, Platform, Rollout } from "./record.ts";
import { inputsOf } from "./record-access.ts";

function imagesDigest({ kubernetes, kubeadm }: FullSpec): string {
  const { imageRepository, dns, etcd } = kubeadm?.clusterConfiguration ?? {};
  const tags = [dns, etcd?.local].map((own) => [own?.imageRepository, own?.imageTag]);
  return digestOf(kubernetes?.version, imageRepository, tags);
}

const runningDigest = (record: ClusterRecord): string =>
  digestOf(currentMarks(record, "server"), currentMarks(record, "agent"), nextEndpoint(record));

/** Whether the nodes must be restarted to take this spec. */
export const needsRollout = (record: ClusterRecord, spec: FullSpec, reloads = record.reloads): boolean =>
  runningDigest(record) !== runningDigest({ ...record, spec, reloads });

function rollbackPoint({ spec, platform, roll }: ClusterRecord): NonNullable<Rollout["before"]> {
  return { kubernetes: spec.kubernetes, kubeadm: spec.kubeadm, api: spec.api, platform, roll };
}

/** The rollout needed to reach this spec, merged with any unfinished one. */
export function rolloutTo(record: ClusterRecord, spec: FullSpec, reloads = record.reloads): Rollout | undefined {
  const { roll } = record;
  if (!needsRollout(record, spec, reloads)) return roll;
  const { kubernetes, manifests, files, registries, localRegistry } = record.spec;
  const content = { ...inputsOf(record), spec: { manifests, files, registries, localRegistry } };
  return {
    ...roll,
    renews: undefined,
    changes: true,
    before: roll?.before ?? {
      ...rollbackPoint(record),
      ...(needsRollout(record, record.spec, reloads) && { content }),
    },
    from: roll?.from ?? (kubernetes?.version === spec.kubernetes?.version ? undefined : kubernetes?.version),
    unsurveyed: roll?.unsurveyed || imagesDigest(record.spec) !== imagesDigest(spec),
  };
}

/** Starts a rollout of new certificates from these CAs. It cannot be rolled back if another is unfinished. */
export function withReissue(record: ClusterRecord, authorities: ClusterPki, restartsPods = false): ClusterRecord {
  const { roll, reissues } = record;
  const before = roll ? undefined : { ...rollbackPoint(record), issued: { authorities: record.authorities, reissues } };
  return {
    ...record,
    authorities,
    reissues: (reissues ?? 0) + 1,
    roll: { ...roll, before, restartsPods: restartsPods || roll?.restartsPods },
  };
}

/** Rolls the record back if no node has kept the change, so that no later node is built with it. */
export function withoutFailedChange(record: ClusterRecord): ClusterRecord {
  if (!record.roll?.before || record.roll.midway) return record;
  const { platform, roll, kubernetes, kubeadm, api, content, issued } = record.roll.before;
  const { manifests, files, registries, localRegistry } = (content ?? record).spec;
  const { authorities, reissues } = issued ?? record;
  const spec = { ...record.spec, kubernetes, kubeadm, api, manifests, files, registries, localRegistry };
  return { ...record, ...inputsOf(content ?? record), authorities, reissues, platform, roll, spec };
}

/** The kind of operation that finishes the record's rollout or CA rotation. Any other must ask first, or refuse. */
export function ownerOfRollout({ roll, authorities }: ClusterRecord): "apply" | "renew" | "rotate" {
  if (roll?.changes || roll?.from || roll?.takesOver) return "apply";
  return roll?.renews ? "renew" : authorities?.rotation ? "rotate" : "apply";
}

/** Describes the unfinished rollout, and the command that finishes it. */
export function unfinishedRollout(record: ClusterRecord): { what: string; command: string } {
  const { name, roll, spec } = record;
  const upgrade = roll?.from && `the upgrade from ${roll.from} to ${spec.kubernetes?.version}`;
  return {
    apply: {
      what: upgrade || `a rollout of its settings${roll?.takesOver ? " after its adoption" : ""}`,
      command: `quorate apply ${name}`,
    },
    renew: { what: "a renewal of its certificates", command: `quorate certs renew ${name}` },
    rotate: { what: "the replacement of its CAs", command: `quorate certs rotate-ca ${name}` },
  }[ownerOfRollout(record)];
}

/** Whether the unfinished rollout belongs to another kind of operation. */
export const hasOtherRollout = (record: ClusterRecord, kind: ReturnType<typeof ownerOfRollout>): boolean =>
  record.roll !== undefined && ownerOfRollout(record) !== kind;

export const etcdMinorOf = (platform: Platform | undefined): string | undefined =>
  platform?.etcdImage.match(/:v?(\d+\.\d+)[^:]*$/)?.[1];

export const withRollout = (record: ClusterRecord, change: Rollout): ClusterRecord => ({
  ...record,
  roll: { ...record.roll, ...change },
});
