// The kernel's settings that change when a host becomes a node.
import type { Invocation, Isolation } from "@quorate/sdk/internal";
import { script } from "../session/shell.ts";
import kernelScript from "./kernel.sh";

/** It sorts before the `99-` files of a host's admin, which so have the last word. */
export const LIMITS_FILE = "/etc/sysctl.d/60-quorate.conf";

/** kube-proxy sets these. Each network namespace has its own. */
const OF_THE_NETWORK = [
  "net/ipv4/conf/all/route_localnet",
  "net/netfilter/nf_conntrack_tcp_timeout_established",
  "net/netfilter/nf_conntrack_tcp_timeout_close_wait",
];

const OF_THE_MACHINE = [
  // On cgroup v2 each container's shim takes an instance, so the usual 128 run out long before a node's 110 pods do.
  "fs/inotify/max_user_instances=8192",
  "fs/inotify/max_user_watches=524288",
  // kube-proxy sets the first, and the kubelet the rest.
  "net/netfilter/nf_conntrack_max",
  "vm/overcommit_memory",
  "vm/panic_on_oom",
  "kernel/panic",
  "kernel/panic_on_oops",
  "kernel/keys/root_maxkeys",
  "kernel/keys/root_maxbytes",
];

/** A container shares its kernel, so there the machine's settings are neither raised nor put back. */
export const prepareKernel = (isolation: Isolation): Invocation =>
  script(
    "Raising the kernel's limits",
    kernelScript,
    LIMITS_FILE,
    ...OF_THE_NETWORK,
    ...(isolation === "none" ? OF_THE_MACHINE : []),
  );
