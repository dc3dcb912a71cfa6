import { type Call, type ClusterConfiguration, failure, meetsVersion } from "@quorate/sdk/internal";
import semver from "semver";
import type { Platform } from "../cluster/record.ts";
import type { Session } from "../machine/session.ts";
import { fieldsOf, look, script } from "../machine/shell.ts";
import versionsScript from "./versions.sh";

const split = (image: string): [repository: string, tag: string] => [
  image.slice(0, image.lastIndexOf(":")),
  image.slice(image.lastIndexOf(":") + 1),
];

/** The newest tag that the machine has instead of kubeadm's own, if it lacks that one. */
export function substituteTag(wanted: string, present: readonly string[]): string | undefined {
  if (present.includes(wanted)) return undefined;
  const tags = present
    .map(split)
    .flatMap(([repository, tag]) => (repository === split(wanted)[0] && semver.valid(tag) ? [tag] : []));
  return semver.rsort(tags)[0];
}

export function imagesOf(
  wanted: readonly string[],
  present: readonly string[],
  custom: ClusterConfiguration = {},
): Pick<Platform, "etcdImage" | "pinned"> {
  const choose = (
    name: string,
    own: { imageRepository?: string; imageTag?: string } = {},
  ): { image: string; pinned?: string } => {
    const [repository, tag] = split(wanted.find((image) => image.includes(`/${name}:`)) ?? "");
    const chosen = own.imageRepository ? `${own.imageRepository}/${name}` : repository;
    const pinned = own.imageTag ?? substituteTag(`${chosen}:${tag}`, present);
    return { image: `${chosen}:${pinned ?? tag}`, pinned };
  };
  const etcd = choose("etcd", custom.etcd?.local);
  return { etcdImage: etcd.image, pinned: { etcd: etcd.pinned, dns: choose("coredns", custom.dns).pinned } };
}

/** Records the first server's versions as the cluster's. */
export async function readVersions(session: Session, node: string, call: Call): Promise<void> {
  const { kubernetes: asked, kubeadm } = session.record.spec;
  const repository = kubeadm?.clusterConfiguration?.imageRepository ?? "";
  const fields = fieldsOf(await look(session, node, script("Reading versions", versionsScript, repository), call));
  const all = (name: string): string[] => fields.flatMap(([key, value]) => (key === name ? [value] : []));
  const [version = ""] = all("version");
  if (asked?.version && !meetsVersion(version, asked.version)) {
    throw failure(
      "version-mismatch",
      `Kubernetes ${asked.version} was asked for, but ${node} has ${version}`,
      "Change the version or the image.",
    );
  }
  const platform: Platform = {
    kubernetes: version,
    isolation: session.machine(node).isolation,
    cgroupVersion: all("cgroup")[0] === "1" ? 1 : 2,
    cgroupRoot: all("cgroup-root")[0],
    balancerImage: all("present").find((image) => /haproxy[^/]*:/.test(image)),
    vipImage: all("present").find((image) => /keepalived[^/]*:/.test(image)),
    ...imagesOf(all("wanted"), all("present"), kubeadm?.clusterConfiguration),
  };
  await session.save((record) => ({
    ...record,
    platform,
    spec: { ...record.spec, kubernetes: { ...record.spec.kubernetes, version } },
  }));
}
