import type { FullSpec, Role } from "@quorate/sdk/internal";
import { etcdDataFolder } from "../session/shell.ts";
import { PROXY_DROP_IN } from "./proxy.ts";

const PROGRAMS = ["kubeadm", "kubelet", "kubectl", "containerd", "containerd-shim-runc-v2", "ctr", "runc"];

/** All that becomes Quorate's on a host. Preflight finds each absent or empty, so release may remove all that is in it. */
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
  ...PROGRAMS.map((name) => `/usr/local/bin/${name}`),
  ...["containerd", "kubelet"].map((name) => `/etc/systemd/system/${name}.service`),
  ...(spec.proxy ? [PROXY_DROP_IN] : []),
];
