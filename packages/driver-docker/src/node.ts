// A node's container: what kindest/node needs from `docker run`, and when it may first be used.
import { addAbortSignal, type Readable } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import {
  type Call,
  failure,
  fatalLine,
  HOST_NAME,
  type MachineRequest,
  mebibytesIn,
  messageOf,
  problemOf,
} from "@quorate/sdk";
import type Docker from "dockerode";
import { attached } from "./container.ts";
import { type EngineInfo, hasSecurityOption, tolerate } from "./engine.ts";
import { type Cluster, containerName, INOTIFY_LABEL, labelsOf, MACHINE_LABEL, REGISTRY_HOST } from "./names.ts";
import { machineAddress, registryAddress } from "./network.ts";
import type { MachineSettings, Mount } from "./settings.ts";

/** On these, the kubelet finds its root file system's device only through /dev/mapper. */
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
}

function bindOf({ source, volume, path, readOnly, propagation, relabel }: Mount): string {
  const options = [readOnly ? "ro" : "rw", propagation, relabel].filter(Boolean);
  return `${source ?? volume}:${path}:${options.join(",")}`;
}

export function nodeOptions(request: NodeRequest): Docker.ContainerCreateOptions {
  const { cluster, machine, image, subnet, info } = request;
  const { mounts = [], cpus, memory } = request.settings;
  const labels = { ...labelsOf(cluster), [MACHINE_LABEL]: machine.name };
  const fuse = { PathOnHost: "/dev/fuse", PathInContainer: "/dev/fuse", CgroupPermissions: "rwm" };
  // With no name, the volume is always a new one, so nothing of an earlier node can be mounted.
  const data = { Type: "volume", Target: "/var", VolumeOptions: { Labels: labels } } as unknown as Docker.MountSettings;
  return {
    name: containerName(cluster, machine.name),
    Hostname: machine.name,
    Image: image,
    // systemd writes its progress to the console only.
    Tty: true,
    Env: ["KUBECONFIG=/etc/kubernetes/admin.conf"],
    Labels: { ...labels, [INOTIFY_LABEL]: String(machine.needs.inotifyInstances) },
    ...attached(cluster, machineAddress(subnet, machine.slot), {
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
      UsernsMode: hasSecurityOption(info, "userns") ? "host" : "",
      Sysctls: { "net.ipv4.ip_forward": "1" },
    } as Docker.HostConfig),
  };
}

const BOOTED = /Reached target .*Multi-User System/;
/** By then a boot is over, and its first lines may have left the log. */
const LONG_BOOTED_MS = 10 * 60_000;

/**
 * On cgroup v2, a command run before systemd has moved itself out of the root cgroup stays there, and then no
 * controller can be enabled for the kubelet. So the console is the only safe thing to ask.
 */
export async function awaitBoot(container: Docker.Container, { signal }: Call): Promise<void> {
  const { Name, State } = await container.inspect({ abortSignal: signal });
  const started = Date.parse(State.StartedAt);
  if (State.Running && Date.now() - started > LONG_BOOTED_MS) return;

  let console = "";
  const log = (await container.logs({ follow: true, stdout: true, stderr: true, since: started / 1000 })) as Readable;
  try {
    for await (const chunk of addAbortSignal(signal, log)) {
      console = (console + chunk).slice(-16_384);
      if (BOOTED.test(console)) return;
    }
  } catch (error) {
    if (problemOf(signal.reason).code !== "timeout") throw error;
  }
  const last = fatalLine(stripVTControlCharacters(console).replaceAll("\r", "")) ?? "it printed nothing";
  const hint = `See \`docker logs ${Name.slice(1)}\`. A node image must start systemd, as kindest/node does.`;
  if (signal.aborted)
    throw failure("timeout", `Waiting for ${Name.slice(1)} to boot ${messageOf(signal.reason)}: ${last}`, hint);
  // Otherwise its restart policy would boot it again and again.
  await container.stop({ t: 0 }).catch(tolerate(304));
  throw failure("boot-failed", `${Name.slice(1)} stopped while booting: ${last}`, hint);
}
