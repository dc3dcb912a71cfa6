import type { MachineFile } from "@quorate/sdk/internal";

type Section = Readonly<Record<string, string>>;

/** Under SELinux, a script that systemd runs directly from /etc stays in `init_t`, which may not dial. A shell leaves it. */
const throughShell = (command: string): string => command.replace(/^-?(?=\/etc\/quorate\/)/, "$&/bin/bash ");

const linesOf = (section: Section): string =>
  Object.entries(section)
    .map(([key, value]) => `${key}=${key.startsWith("Exec") ? throughShell(value) : value}\n`)
    .join("");

/** A service that starts at boot, and that systemd restarts without limit. */
export function service(name: string, unit: Section, settings: Section): MachineFile {
  const online = "network-online.target";
  const sections = {
    Unit: { Wants: online, After: `${online} containerd.service`, StartLimitIntervalSec: "0", ...unit },
    Service: { Restart: "always", RestartSec: "1", ...settings },
    Install: { WantedBy: "multi-user.target" },
  };
  const content = Object.entries(sections).map(([title, section]) => `[${title}]\n${linesOf(section)}`);
  return { path: `/etc/systemd/system/${name}.service`, content: content.join("\n"), mode: 0o644 };
}

export const CONTAINERD_UNIT = service(
  "containerd",
  { Description: "containerd, installed by Quorate", After: "network-online.target" },
  {
    Type: "notify",
    ExecStartPre: "-modprobe overlay",
    ExecStart: "/usr/local/bin/containerd",
    Delegate: "yes",
    // Containers outlive a restart of containerd.
    KillMode: "process",
    TasksMax: "infinity",
    OOMScoreAdjust: "-999",
  },
);

export const KUBELET_UNIT = service(
  "kubelet",
  { Description: "The kubelet, installed by Quorate", ConditionPathExists: "/var/lib/kubelet/config.yaml" },
  {
    EnvironmentFile: "-/var/lib/kubelet/kubeadm-flags.env",
    UnsetEnvironment: "HTTP_PROXY HTTPS_PROXY http_proxy https_proxy",
    ExecStartPre: "/bin/sh -c 'echo 1 >/proc/sys/net/ipv4/ip_forward'",
    ExecStart:
      "/usr/local/bin/kubelet --kubeconfig=/etc/kubernetes/kubelet.conf --config=/var/lib/kubelet/config.yaml $KUBELET_KUBEADM_ARGS",
  },
);
