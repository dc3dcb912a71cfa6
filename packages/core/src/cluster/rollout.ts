// When a change needs a rollout, and how a failed rollout is taken out of the record.

import type { FullSpec } from "@quorate/sdk/internal";
import { nextEndpoint } from "./addresses.ts";
import { currentMarks, digestOf } from "./digests.ts";
import type { ClusterPki, ClusterRecord, Leg, Platform, Rollout } from "./record.ts";
import { inputsOf, required } from "./record-access.ts";
import { isChangingKey, withNewKey, withNextKeys } from "./secret-keys.ts";
import { isOn } from "./security.ts";
import { pick, ROLLOUT_KEYS } from "./spec-keys.ts";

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

function rollbackPoint({ spec, platform, roll: rollout, secretKeys }: ClusterRecord): NonNullable<Rollout["before"]> {
  return { ...pick(spec, ROLLOUT_KEYS), platform, roll: rollout, secretKeys };
}

/** The rollout needed to reach this spec, merged with any unfinished one. */
export function rolloutTo(record: ClusterRecord, spec: FullSpec, reloads = record.reloads): Rollout | undefined {
  const rollout = record.roll;
  if (!needsRollout(record, spec, reloads)) return rollout;
  const { kubernetes, manifests, charts, files, registries, localRegistry } = record.spec;
  const content = { ...inputsOf(record), spec: { manifests, charts, files, registries, localRegistry } };
  const certifies = isOn({ ...record, spec }, "verifyKubelets") && !isOn(record, "verifyKubelets");
  return {
    ...rollout,
    certifiesKubelets: certifies || rollout?.certifiesKubelets,
    renews: undefined,
    changes: true,
    before: rollout?.before ?? {
      ...rollbackPoint(record),
      ...(needsRollout(record, record.spec, reloads) && { content }),
    },
    from: rollout?.from ?? (kubernetes?.version === spec.kubernetes?.version ? undefined : kubernetes?.version),
    unsurveyed: rollout?.unsurveyed || imagesDigest(record.spec) !== imagesDigest(spec),
  };
}

/** The record with this leg's version and bundle. */
export const atLeg = (record: ClusterRecord, leg: Leg | undefined): ClusterRecord =>
  leg ? { ...record, spec: { ...record.spec, kubernetes: leg } } : record;

/** The Secrets' key takes its next stage, unless a CA rotation, whose stages it then shares, has more to come. */
function afterRollout(record: ClusterRecord): ClusterRecord {
  const finished = { ...record, roll: undefined };
  return isChangingKey(record) && !record.authorities?.rotation?.others ? withNextKeys(finished) : finished;
}

/** Ends the rollout, and begins any that follows: after etcd's step, for a next stage, or for the upgrade's next leg. */
export function withRolloutFinished(record: ClusterRecord): ClusterRecord {
  if (record.roll?.lastEtcd) return withLastEtcd(record);
  const finished = afterRollout(record);
  if (runningDigest(finished) !== runningDigest(record)) return withRollout(finished, { rekeys: record.roll?.rekeys });
  const route = record.operation.intent?.route ?? [];
  const next = route.find((_, index) => index > 0 && route[index - 1]?.version === record.spec.kubernetes?.version);
  const { spec } = atLeg(finished, next);
  return { ...finished, spec, roll: rolloutTo(finished, spec) };
}

/** Every member has run etcd's step. This makes the servers outdated again, and cannot be taken out of the record. */
export function withLastEtcd(record: ClusterRecord): ClusterRecord {
  const platform = { ...required(record, "platform"), ...record.roll?.lastEtcd };
  const change = { lastEtcd: undefined, crossesEtcd: true, before: undefined, midway: undefined };
  return { ...withRollout(record, change), platform };
}

/** Starts a rollout of new certificates from these CAs. It cannot be rolled back if another is unfinished. */
export function withReissue(record: ClusterRecord, authorities: ClusterPki, restartsPods = false): ClusterRecord {
  const { roll: rollout, reissues } = record;
  const issued = { authorities: record.authorities, reissues };
  const before = rollout ? undefined : { ...rollbackPoint(record), issued };
  return {
    ...record,
    authorities,
    reissues: (reissues ?? 0) + 1,
    roll: { ...rollout, before, restartsPods: restartsPods || rollout?.restartsPods },
  };
}

export const withKeyRotation = (record: ClusterRecord): ClusterRecord =>
  withRollout(withNewKey(record), { before: rollbackPoint(record), rekeys: true });

/** Rolls the record back if no node has kept the change, so that no later node is built with it. */
export function withoutFailedChange(record: ClusterRecord): ClusterRecord {
  if (!record.roll?.before || record.roll.midway) return record;
  const { platform, roll: earlierRollout, secretKeys, content, issued } = record.roll.before;
  const { manifests, charts, files, registries, localRegistry } = (content ?? record).spec;
  const { authorities, reissues } = issued ?? record;
  const spec = {
    ...record.spec,
    ...pick(record.roll.before as FullSpec, ROLLOUT_KEYS),
    manifests,
    charts,
    files,
    registries,
    localRegistry,
  };
  const restored = { authorities, reissues, secretKeys, platform, roll: earlierRollout, spec };
  return { ...record, ...inputsOf(content ?? record), ...restored };
}

/** The kind of operation that finishes the record's rollout or CA rotation. Any other must ask first, or refuse. */
export function ownerOfRollout({ roll: rollout, authorities }: ClusterRecord): "apply" | "renew" | "rotate" | "rekey" {
  if (rollout?.changes || rollout?.from || rollout?.takesOver) return "apply";
  if (rollout?.rekeys) return "rekey";
  return rollout?.renews ? "renew" : authorities?.rotation ? "rotate" : "apply";
}

/** Describes the unfinished rollout, and the command that finishes it. */
export function unfinishedRollout(record: ClusterRecord): { what: string; command: string } {
  const { name, roll: rollout, spec } = record;
  const upgrade = rollout?.from && `the upgrade from ${rollout.from} to ${spec.kubernetes?.version}`;
  return {
    apply: {
      what: upgrade || `a rollout of its settings${rollout?.takesOver ? " after its adoption" : ""}`,
      command: `quorate apply ${name}`,
    },
    renew: { what: "a renewal of its certificates", command: `quorate certs renew ${name}` },
    rotate: { what: "the replacement of its CAs", command: `quorate certs rotate-ca ${name}` },
    rekey: { what: "the replacement of its Secrets' key", command: `quorate secrets rotate-key ${name}` },
  }[ownerOfRollout(record)];
}

/** Whether the unfinished rollout belongs to another kind of operation. */
export const hasOtherRollout = (record: ClusterRecord, kind: ReturnType<typeof ownerOfRollout>): boolean =>
  record.roll !== undefined && ownerOfRollout(record) !== kind;

export const etcdMinorOf = (platform: Platform | undefined): string | undefined =>
  platform?.etcdImage.match(/:v?(\d+\.\d+)[^:]*$/)?.[1];

export const goesToEtcd36 = ({ roll, platform }: ClusterRecord): boolean =>
  !!roll?.crossesEtcd && etcdMinorOf(platform) === "3.6";

export const withRollout = (record: ClusterRecord, change: Rollout): ClusterRecord => ({
  ...record,
  roll: { ...record.roll, ...change },
});
