import type { FullSpec, Role } from "@quorate/sdk/internal";
import { etcdDataFolder } from "../session/shell.ts";
import { PROXY_DROP_IN } from "./proxy.ts";

const PROGRAMS = ["kubeadm", "kubelet", "kubectl", "containerd", "containerd-shim-runc-v2", "ctr", "runc"];

export const AUDIT_FOLDER = "/var/log/quorate";

/** The paths that Quorate owns on a host. Preflight requires each to be absent or empty, so uninstall may empty it. */
export const ownedPaths = (spec: FullSpec, role: Role): string[] => [
  "/etc/kubernetes",
  "/etc/containerd",
  "/etc/cni/net.d",
  "/opt/cni/bin",
  "/opt/containerd",
  "/usr/libexec/kubernetes",
  "/var/lib/cni",
  "/var/lib/containerd",
  "/var/lib/kubelet",
  "/var/lib/quorate",
  "/var/log/containers",
  "/var/log/pods",
  ...(role === "server" && !spec.etcd?.external ? [etcdDataFolder(spec)] : []),
  ...(role === "server" ? [AUDIT_FOLDER] : []),
  ...PROGRAMS.map((name) => `/usr/local/bin/${name}`),
  ...["containerd", "kubelet"].map((name) => `/etc/systemd/system/${name}.service`),
  ...(spec.proxy ? [PROXY_DROP_IN] : []),
];
