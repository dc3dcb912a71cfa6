// What an official bundle holds, and where each part is published.
import { ADDON_NAMES, imagesOfAddons } from "../addon-images.ts";
import { HAPROXY_IMAGE } from "../haproxy.ts";
import type { Architecture } from "./manifest.ts";

/** containerd's long-term release, with the runc of its script/setup/runc-version and the CNI plugins of its go.mod. */
const CONTAINERD = "2.3.7";
const RUNC = "1.5.2";
const CNI = "1.9.1";

/** keepalived has no image of its own. This one is built for amd64 and arm64 by osixia/container-keepalived. */
const KEEPALIVED_IMAGE = "docker.io/osixia/keepalived:2.3.4";

const ETCD = "registry.k8s.io/etcd";

/**
 * For each minor of etcd, a patch of the one before that is late enough to upgrade from: its upgrade guides ask for
 * 3.5.32 and 3.6.11. The digests are those that kubernetes/k8s.io promoted in its pull request 9672.
 */
const ETCD_STEPS: Readonly<Record<string, string>> = {
  "3.6": `${ETCD}:3.5.32-0@sha256:a3bce45d2a04b24ede0d80d7246b68d7dead8840a047dbec1659a68e3f1988e2`,
  "3.7": `${ETCD}:3.6.13-0@sha256:24fc96ede8e787eb769e771d1245ddb2333301697a8b571e20415a0caccc375e`,
};

/** The first patches of Kubernetes 1.33 and 1.34 get the etcd of the later ones. 3.6.4-0 has no etcdutl to restore with. */
const REPLACED: Readonly<Record<string, string>> = {
  [`${ETCD}:3.5.21-0`]: `${ETCD}:3.5.24-0`,
  [`${ETCD}:3.6.4-0`]: `${ETCD}:3.6.5-0`,
};

export interface WantedBundle {
  readonly kubernetes: string;
  readonly arch: Architecture;
  /** Whether to hold keepalived, which only `api.vip` needs. */
  readonly vip: boolean;
}

interface Download {
  readonly url: string;
  readonly sums: string;
  /** The file's path in the bundle. For a .tar.gz, the folder in the bundle that its files go into. */
  readonly into: string;
}

export function officialDownloads({ kubernetes, arch }: WantedBundle): Download[] {
  const release = (repository: string, version: string): string =>
    `https://github.com/${repository}/releases/download/v${version}`;
  const beside = (url: string, suffix: string, into: string): Download => ({ url, sums: url + suffix, into });
  const runc = release("opencontainers/runc", RUNC);
  return [
    ...["kubeadm", "kubelet", "kubectl"].map((name) =>
      beside(`https://dl.k8s.io/release/${kubernetes}/bin/linux/${arch}/${name}`, ".sha256", `bin/${name}`),
    ),
    beside(
      `${release("containerd/containerd", CONTAINERD)}/containerd-static-${CONTAINERD}-linux-${arch}.tar.gz`,
      ".sha256sum",
      "bin/",
    ),
    { url: `${runc}/runc.${arch}`, sums: `${runc}/runc.sha256sum`, into: "bin/runc" },
    beside(`${release("containernetworking/plugins", CNI)}/cni-plugins-linux-${arch}-v${CNI}.tgz`, ".sha256", "cni/"),
  ];
}

/** `listed` are the images that the bundle's kubeadm wants. */
export function imagesToPull({ vip }: WantedBundle, listed: readonly string[]): string[] {
  const etcdMinor = listed.join().match(/\/etcd:v?(\d+\.\d+)/)?.[1] ?? "";
  return [
    listed.map((image) => REPLACED[image] ?? image),
    ETCD_STEPS[etcdMinor] ?? [],
    `docker.io/library/${HAPROXY_IMAGE}`,
    imagesOfAddons(ADDON_NAMES),
    vip ? KEEPALIVED_IMAGE : [],
  ].flat();
}

/** All that this file chooses. A bundle that was made from other choices is out of date. */
export const recipeOf = (wanted: WantedBundle): string =>
  JSON.stringify([officialDownloads(wanted), imagesToPull(wanted, []), ETCD_STEPS, REPLACED]);
