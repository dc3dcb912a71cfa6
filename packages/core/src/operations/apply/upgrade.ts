// Checks an upgrade before any machine is touched.
import { exactVersion, type FullSpec } from "@quorate/sdk/internal";
import type { Observation } from "../../cluster/observation.ts";
import type { ClusterRecord } from "../../cluster/record.ts";
import { readBundle } from "../../node/bundles.ts";
import { assertBundleFits } from "../../node/preflight.ts";
import { whyNotEtcd, whyNotUpgrade } from "../../plan/versions.ts";

/** The spec with the exact version that the cluster would go to. */
export async function withUpgrade(record: ClusterRecord, spec: FullSpec): Promise<FullSpec> {
  const { version, bundle } = spec.kubernetes ?? {};
  if (!version || version === record.spec.kubernetes?.version) return spec;
  const refuse = (wanted: string): void => {
    const refused = whyNotUpgrade(record, wanted);
    if (refused) throw refused;
  };
  refuse(version);
  await assertBundleFits({ ...record, spec });
  const exact = bundle ? (await readBundle(bundle)).manifest.kubernetes : exactVersion(version);
  refuse(exact);
  return { ...spec, kubernetes: { ...spec.kubernetes, version: exact } };
}

/** The new etcd's tag, or the end of its image's file name. It is checked again once a server has the bundle. */
async function nextEtcdVersion({ spec, roll: rollout }: ClusterRecord): Promise<string | undefined> {
  const { kubernetes, kubeadm } = spec;
  const pinned = kubeadm?.clusterConfiguration?.etcd?.local?.imageTag;
  if (pinned || !rollout?.from || !kubernetes?.version) return pinned;
  const images = kubernetes.bundle
    ? (await readBundle(kubernetes.bundle)).manifest.files.map(({ path }) => path)
    : (await import("@quorate/sdk/bundle")).officialImages(kubernetes.version);
  return images.find((image) => image.includes("etcd"))?.split("etcd")[1];
}

export async function assertEtcdUpgradable(record: ClusterRecord, { nodes }: Observation): Promise<void> {
  if (!record.roll?.unsurveyed) return;
  const running = [...nodes.values()].flatMap(({ etcd }) => etcd?.report?.version ?? []);
  const refused = whyNotEtcd(running, await nextEtcdVersion(record));
  if (refused) throw refused;
}
