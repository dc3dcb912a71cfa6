import { type Call, type ClusterConfiguration, failure, meetsVersion } from "@quorate/sdk/internal";
import semver from "semver";
import type { Platform } from "../cluster/record.ts";
import { serversIn } from "../cluster/record-access.ts";
import { platformRead } from "../cluster/transitions/setup.ts";
import { STAGED_BINARIES } from "../node/upgrade.ts";
import { whyNotEtcd } from "../plan/versions.ts";
import type { Session } from "../session/session.ts";
import { exec, fieldsOf, script } from "../session/shell.ts";
import versionsScript from "./versions.sh";

const split = (image: string): [repository: string, tag: string] => [
  image.slice(0, image.lastIndexOf(":")),
  image.slice(image.lastIndexOf(":") + 1),
];

/** If the machine lacks the image that kubeadm wants, the newest tag of it that the machine has. */
function substituteTag(wanted: string, present: readonly string[]): string | undefined {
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

/** The versions that the node runs or, during an upgrade, would run from the staged bundle. */
export async function readPlatform(session: Session, node: string, call: Call): Promise<Platform> {
  const { spec, roll: rollout, platform: earlier } = session.record;
  const { kubernetes: asked, kubeadm } = spec;
  const args = [kubeadm?.clusterConfiguration?.imageRepository ?? "", rollout?.from ? STAGED_BINARIES : ""];
  const fields = fieldsOf(await exec(session, node, script("Reading versions", versionsScript, ...args), call));
  const all = (name: string): string[] => fields.flatMap(([key, value]) => (key === name ? [value] : []));
  const [version = ""] = all("version");
  if (asked?.version && !meetsVersion(version, asked.version)) {
    throw failure(
      "version-mismatch",
      `Kubernetes ${asked.version} was asked for, but ${node} has ${version}`,
      "Change the version or the image.",
    );
  }
  return {
    kubernetes: version,
    upgraded: earlier?.upgraded || (rollout?.from !== undefined ? true : undefined),
    isolation: session.machine(node).isolation,
    cgroupVersion: all("cgroup")[0] === "1" ? 1 : 2,
    cgroupRoot: all("cgroup-root")[0],
    balancerImage: all("present").find((image) => /haproxy[^/]*:/.test(image)),
    vipImage: all("present").find((image) => /keepalived[^/]*:/.test(image)),
    ...imagesOf(all("wanted"), all("present"), kubeadm?.clusterConfiguration),
  };
}

async function assertEtcdCanBecome(session: Session, image: string, { signal }: Call): Promise<void> {
  const voters = session.record.spec.etcd?.external ? [] : serversIn(session.record).filter(({ voted }) => voted);
  const statuses = await Promise.allSettled(voters.map(({ name }) => session.etcd(name).status(signal)));
  const running = statuses.flatMap((status) => (status.status === "fulfilled" ? status.value.version : []));
  const refused = whyNotEtcd(running, split(image)[1]);
  if (refused) throw refused;
}

/** Records a server's versions as the cluster's. */
export async function readVersions(session: Session, node: string, call: Call): Promise<void> {
  const platform = await readPlatform(session, node, call);
  if (session.record.roll) await assertEtcdCanBecome(session, platform.etcdImage, call);
  await session.commit(platformRead(platform));
}
