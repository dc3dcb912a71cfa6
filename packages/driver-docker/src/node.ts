// A node's container: what kindest/node needs from `docker run`.
import { HOST_NAME, type MachineRequest, mebibytesIn } from "@quorate/sdk";
import type Docker from "dockerode";
import { attached } from "./container.ts";
import { type EngineInfo, hasSecurityOption, usernsMode } from "./engine.ts";
import {
  ADDRESS_LABEL,
  type Cluster,
  containerName,
  INOTIFY_LABEL,
  labelsOf,
  MACHINE_LABEL,
  REGISTRY_HOST,
} from "./names.ts";
import { machineAddress, registryAddress } from "./network.ts";
import type { MachineSettings, Mount } from "./settings.ts";

/** On these storage drivers, the kubelet finds its root file system's device only through /dev/mapper. */
function needsDeviceMapper({ Driver, DriverStatus }: EngineInfo): boolean {
  const backing = DriverStatus?.find(([key]) => key === "Backing Filesystem")?.[1] ?? "";
  return /^(btrfs|zfs|devicemapper)$/i.test(Driver) || /^(btrfs|zfs|xfs)$/i.test(backing);
}

interface NodeRequest {
  readonly cluster: Cluster;
  readonly machine: MachineRequest;
  readonly settings: MachineSettings;
  readonly image: string;
  readonly subnet: string;
  readonly info: EngineInfo;
  /** The volume for /var that the machine's previous container had. */
  readonly volume?: string;
}

function bindOf({ source, volume, path, readOnly, propagation, relabel }: Mount): string {
  const options = [readOnly ? "ro" : "rw", propagation, relabel].filter(Boolean);
  return `${source ?? volume}:${path}:${options.join(",")}`;
}

export function nodeOptions(request: NodeRequest): Docker.ContainerCreateOptions {
  const { cluster, machine, image, subnet, info } = request;
  const { mounts = [], cpus, memory } = request.settings;
  const address = machineAddress(subnet, machine.slot);
  const labels = { ...labelsOf(cluster), [MACHINE_LABEL]: machine.name, [ADDRESS_LABEL]: address };
  const fuse = { PathOnHost: "/dev/fuse", PathInContainer: "/dev/fuse", CgroupPermissions: "rwm" };
  // A new volume is anonymous, so it can never be one that an earlier cluster of the same name left.
  const source = request.volume ? { Source: request.volume } : { VolumeOptions: { Labels: labels } };
  const data = { Type: "volume", Target: "/var", ...source } as unknown as Docker.MountSettings;
  return {
    name: containerName(cluster, machine.name),
    Hostname: machine.name,
    Image: image,
    // systemd writes its progress to the console only.
    Tty: true,
    Env: ["KUBECONFIG=/etc/kubernetes/admin.conf"],
    Labels: { ...labels, [INOTIFY_LABEL]: String(machine.needs.inotifyInstances) },
    ...attached(cluster, address, {
      Privileged: true,
      SecurityOpt: ["seccomp=unconfined", "apparmor=unconfined"],
      CgroupnsMode: "private",
      Init: false,
      Tmpfs: { "/tmp": "", "/run": "" },
      Mounts: [data],
      Binds: [
        "/lib/modules:/lib/modules:ro",
        ...(needsDeviceMapper(info) ? ["/dev/mapper:/dev/mapper"] : []),
        ...mounts.map(bindOf),
      ],
      NanoCpus: cpus && Math.round(cpus * 1e9),
      Memory: memory && mebibytesIn(memory) * 2 ** 20,
      ExtraHosts: [`${HOST_NAME}:host-gateway`, `${REGISTRY_HOST}:${registryAddress(subnet)}`],
      Devices: hasSecurityOption(info, "rootless") ? [fuse] : [],
      UsernsMode: usernsMode(info),
      Sysctls: { "net.ipv4.ip_forward": "1" },
    } as Docker.HostConfig),
  };
}
