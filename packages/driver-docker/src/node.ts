// A node's container: what kindest/node needs from `docker run`.
import { HOST_NAME, type MachineRequest, mebibytesIn } from "@quorate/sdk";
import type Docker from "dockerode";
import { attached, ipv6At, type Place } from "./container.ts";
import { type EngineInfo, hasSecurityOption, isPodman, usernsMode } from "./engine.ts";
import type { Sharing } from "./image-cache.ts";
import { inotifyNeed } from "./inotify.ts";
import {
  ADDRESS_LABEL,
  containerName,
  INOTIFY_LABEL,
  IPV6_ADDRESS_LABEL,
  labelsOf,
  MACHINE_LABEL,
  REGISTRY_HOST,
  USES_CACHE_LABEL,
} from "./names.ts";
import { machineAddress, registryAddress } from "./network.ts";
import type { Mount, Settings } from "./settings.ts";

/** Workloads that were written for k3d know the engine's machine by this name. */
const K3D_HOST_NAME = "host.k3d.internal";

/** On these storage drivers, the kubelet finds its root file system's device only through /dev/mapper. */
function needsDeviceMapper(info: EngineInfo): boolean {
  // Rootless Docker is denied the mount.
  if (hasSecurityOption(info, "rootless") && !isPodman(info)) return false;
  const { Driver, DriverStatus } = info;
  const backing = DriverStatus?.find(([key]) => key === "Backing Filesystem")?.[1] ?? "";
  return /^(btrfs|zfs|devicemapper)$/i.test(Driver) || /^(btrfs|zfs|xfs)$/i.test(backing);
}

interface NodeRequest extends Place {
  readonly machine: MachineRequest;
  readonly settings: Settings;
  readonly image: string;
  readonly info: EngineInfo;
  /** The volume for /var that the machine's previous container had, or that was made for it. */
  readonly volume?: string;
  readonly sharing?: Sharing;
}

function bindOf({ source, volume, path, readOnly, propagation, relabel }: Mount): string {
  const options = [readOnly ? "ro" : "rw", propagation, relabel].filter(Boolean);
  return `${source ?? volume}:${path}:${options.join(",")}`;
}

/** The labels of a machine's container and of its volume. */
export function machineLabels(
  place: Place,
  { name, slot }: Pick<MachineRequest, "name" | "slot">,
): Record<string, string> {
  const address = machineAddress(place.subnet, slot);
  const ipv6 = ipv6At(place, address);
  return {
    ...labelsOf(place.cluster),
    [MACHINE_LABEL]: name,
    [ADDRESS_LABEL]: address,
    ...(ipv6 && { [IPV6_ADDRESS_LABEL]: ipv6 }),
  };
}

export function nodeOptions(request: NodeRequest): Docker.ContainerCreateOptions {
  const { cluster, machine, image, subnet, info, volume, sharing } = request;
  const { mounts = [], env, hostAliases = [], cpus, memory } = request.settings;
  const address = machineAddress(subnet, machine.slot);
  const labels = machineLabels(request, machine);
  const aliased = hostAliases.flatMap(({ hostnames }) => hostnames);
  const fuse = { PathOnHost: "/dev/fuse", PathInContainer: "/dev/fuse", CgroupPermissions: "rwm" };
  // A new volume is anonymous, so it can never be one that an earlier cluster of the same name left.
  const Labels = volume ? undefined : { ...labels, ...(sharing && { [USES_CACHE_LABEL]: sharing.mount.Source }) };
  const VolumeOptions = { Labels, NoCopy: sharing !== undefined };
  const data = { Type: "volume", Source: volume, Target: "/var", VolumeOptions } as unknown as Docker.MountSettings;
  // Pods' files are in /var. Podman's volumes are nosuid and nodev, and only a bind can say otherwise.
  const dataBinds = isPodman(info) ? [`${volume}:/var:suid,exec,dev`] : [];
  return {
    name: containerName(cluster, machine.name),
    Hostname: machine.name,
    Image: image,
    Entrypoint: sharing?.entrypoint,
    // systemd writes its progress to the console only.
    Tty: true,
    Env: Object.entries({ KUBECONFIG: "/etc/kubernetes/admin.conf", ...env }).map((pair) => pair.join("=")),
    Labels: { ...labels, [INOTIFY_LABEL]: String(inotifyNeed(machine, info)) },
    ...attached(request, address, {
      Privileged: true,
      SecurityOpt: ["seccomp=unconfined", "apparmor=unconfined"],
      CgroupnsMode: "private",
      Init: false,
      Tmpfs: { "/tmp": "", "/run": "" },
      Mounts: isPodman(info) ? [] : [data, ...(sharing ? [sharing.mount] : [])],
      Binds: [
        ...dataBinds,
        "/lib/modules:/lib/modules:ro",
        ...(needsDeviceMapper(info) ? ["/dev/mapper:/dev/mapper"] : []),
        ...mounts.map(bindOf),
      ],
      NanoCpus: cpus && Math.round(cpus * 1e9),
      Memory: memory && mebibytesIn(memory) * 2 ** 20,
      ExtraHosts: [
        ...[HOST_NAME, K3D_HOST_NAME].flatMap((name) => (aliased.includes(name) ? [] : `${name}:host-gateway`)),
        `${REGISTRY_HOST}:${registryAddress(subnet)}`,
        ...hostAliases.flatMap(({ ip, hostnames }) => hostnames.map((name) => `${name}:${ip}`)),
      ],
      Devices: hasSecurityOption(info, "rootless") ? [fuse] : [],
      UsernsMode: usernsMode(info),
      Sysctls: { "net.ipv4.ip_forward": "1", ...(ipv6At(request, address) && { "net.ipv6.conf.all.forwarding": "1" }) },
    } as Docker.HostConfig),
  };
}
