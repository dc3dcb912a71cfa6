import type { Call, ClusterConfiguration } from "@quorate/sdk/internal";
import semver from "semver";
import type { EtcdChoice, Platform } from "../cluster/record.ts";
import { serversIn } from "../cluster/record-access.ts";
import { platformRead } from "../cluster/transitions/setup.ts";
import { stagedBinariesOf } from "../node/upgrade.ts";
import { etcdWay } from "../plan/versions.ts";
import type { Session } from "../session/session.ts";
import { exec, fieldsOf, script } from "../session/shell.ts";
import { assertVersionFits } from "./fit.ts";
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
): EtcdChoice {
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

/** A later node gets only the new bundle's images, so those come first, and hide other tags of their repositories. */
export const bundledFirst = (bundled: readonly string[], present: readonly string[]): string[] => [
  ...bundled,
  ...present.filter((image) => !bundled.some((other) => split(other)[0] === split(image)[0])),
];

async function survey(session: Session, node: string, call: Call): Promise<{ platform: Platform; present: string[] }> {
  const { spec, roll: rollout, platform: earlier } = session.record;
  const { kubeadm } = spec;
  const args = [kubeadm?.clusterConfiguration?.imageRepository ?? "", stagedBinariesOf(session.record)];
  const fields = fieldsOf(await exec(session, node, script("Reading versions", versionsScript, ...args), call));
  const all = (name: string): string[] => fields.flatMap(([key, value]) => (key === name ? [value] : []));
  const [version = ""] = all("version");
  assertVersionFits(spec, node, version);
  const present = bundledFirst(all("bundled"), all("present"));
  const platform: Platform = {
    kubernetes: version,
    upgraded: earlier?.upgraded || (rollout?.from !== undefined ? true : undefined),
    isolation: session.machine(node).isolation,
    cgroupRoot: all("cgroup-root")[0],
    balancerImage: present.find((image) => /haproxy[^/]*:/.test(image)),
    vipImage: present.find((image) => /keepalived[^/]*:/.test(image)),
    ...imagesOf(all("wanted"), present, kubeadm?.clusterConfiguration),
  };
  return { platform, present };
}

/** The versions that the node runs or, during an upgrade, would run from the staged bundle. */
export const readPlatform = async (session: Session, node: string, call: Call): Promise<Platform> =>
  (await survey(session, node, call)).platform;

/** The members' versions. If none answers, the record's stands for them. */
async function runningEtcd(session: Session, { signal }: Call): Promise<string[]> {
  const { record } = session;
  if (!record.roll || !record.platform) return [];
  const voters = serversIn(record).filter(({ voted }) => voted);
  const statuses = await Promise.allSettled(voters.map(({ name }) => session.etcd(name).status(signal)));
  const running = statuses.flatMap((status) => (status.status === "fulfilled" ? status.value.version : []));
  return running.length > 0 ? running : [split(record.platform.etcdImage)[1]];
}

/** Records a server's versions as the cluster's. Where etcd needs a step on its way there, that comes first. */
export async function readVersions(session: Session, node: string, call: Call): Promise<void> {
  const { etcd, kubeadm } = session.record.spec;
  const { platform, present } = await survey(session, node, call);
  if (etcd?.external) return session.commit(platformRead(platform));
  const { etcdImage, pinned } = platform;
  const [repository, own] = split(etcdImage);
  const tags = present.map(split).flatMap(([name, tag]) => (name.endsWith("/etcd") ? tag : []));
  const offered = kubeadm?.clusterConfiguration?.etcd?.local?.imageTag ? [] : tags;
  const [first] = etcdWay(platform.kubernetes, await runningEtcd(session, call), own, offered);
  const step = { ...platform, etcdImage: `${repository}:${first}`, pinned: { ...pinned, etcd: first } };
  await session.commit(first === own ? platformRead(platform) : platformRead(step, { etcdImage, pinned }));
}
