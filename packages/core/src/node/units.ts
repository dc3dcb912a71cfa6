import type { MachineFile } from "@quorate/sdk/internal";

type Section = Readonly<Record<string, string>>;

const linesOf = (section: Section): string =>
  Object.entries(section)
    .map(([key, value]) => `${key}=${value}\n`)
    .join("");

/** A service that starts at boot. */
export function unitFile(name: string, unit: Section, settings: Section): MachineFile {
  const sections = {
    Unit: { Wants: "network-online.target", ...unit },
    Service: settings,
    Install: { WantedBy: "multi-user.target" },
  };
  const content = Object.entries(sections).map(([title, section]) => `[${title}]\n${linesOf(section)}`);
  return { path: `/etc/systemd/system/${name}.service`, content: content.join("\n"), mode: 0o644 };
}

/** A service that starts at boot, and that systemd restarts without limit. */
export const service = (name: string, unit: Section, settings: Section): MachineFile =>
  unitFile(
    name,
    { After: "network-online.target containerd.service", StartLimitIntervalSec: "0", ...unit },
    { Restart: "always", RestartSec: "1", ...settings },
  );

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
