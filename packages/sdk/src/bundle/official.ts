// What an official bundle holds, and where each part is published.
import { HAPROXY_IMAGE } from "../haproxy.ts";
import { refusal } from "../problem.ts";
import { minorOf } from "../spec/versions.ts";
import { type Architecture, KUBERNETES_IMAGES } from "./manifest.ts";

/** containerd's minor and the CNI plugins are those of kind 0.31. runc is containerd's script/setup/runc-version. */
const CONTAINERD = "2.2.7";
const RUNC = "1.3.6";
const CNI = "1.8.0";

/** The image tags that kubeadm uses in each minor's later patches, from minikube's constants_kubeadm_images.go. */
const TAGS: Readonly<Record<number, readonly string[]>> = {
  33: ["etcd:3.5.24-0", "coredns/coredns:v1.12.0", "pause:3.10"],
  34: ["etcd:3.6.5-0", "coredns/coredns:v1.12.1", "pause:3.10.1"],
};

interface Download {
  readonly url: string;
  readonly sums: string;
  /** The file's path in the bundle. For a .tar.gz, the folder in the bundle that its files go into. */
  readonly into: string;
}

export function officialDownloads(kubernetes: string, arch: Architecture): Download[] {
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

export function officialImages(kubernetes: string): string[] {
  const tags = TAGS[minorOf(kubernetes)];
  if (!tags) {
    const minors = Object.keys(TAGS).map((minor) => `1.${minor}`);
    throw refusal(
      "no-bundle",
      `Quorate can download bundles for Kubernetes ${minors.join(" and ")}, but not for ${kubernetes}`,
      "Make a bundle from your own files, with `quorate bundle create --from DIR`.",
    );
  }
  const own = KUBERNETES_IMAGES.map((name) => `${name}:${kubernetes}`);
  return [
    ...[...own, ...tags].map((image) => `registry.k8s.io/${image}`),
    `docker.io/library/${HAPROXY_IMAGE}`,
    "docker.io/osixia/keepalived:2.0.20",
  ];
}
