import type { Duplex, Readable, Writable } from "node:stream";
import type { z } from "zod";
import type { Family } from "./cidr.ts";
import type { Problem } from "./problem.ts";

export const DRIVER_API_VERSION = 1;

/**
 * A name for the machine that runs the driver. If a node's /etc/hosts has it, pods can resolve it too. On an `equipped`
 * machine, they also resolve the other names that the driver has put there.
 */
export const HOST_NAME = "host.quorate.internal";

export interface Call {
  readonly signal: AbortSignal;
  progress(message: string): void;
}

/** The secrets that clients have sent for a cluster. They are kept only in memory, and more may arrive at any time. */
export interface Secrets {
  get(name: string): string | undefined;
  keys(): Iterable<string>;
}

export interface MachineRequest<MachineSettings = unknown> {
  /** The machine's host name. */
  readonly name: string;
  /** A small number, unique in the cluster, that the machine keeps for life. */
  readonly slot: number;
  readonly settings: MachineSettings;
  readonly needs: { readonly memoryBytes: number; readonly inotifyInstances: number };
  /** The address that the machine must keep, if it has one. For a driver that has lost its own record of it. */
  readonly address?: string;
}

/** All that a driver knows of a cluster. It is enough to find the machines again from a fresh process. */
export interface FleetRequest<Settings = unknown, MachineSettings = unknown> {
  readonly cluster: { readonly id: string; readonly name: string };
  readonly settings: Settings;
  readonly machines: readonly MachineRequest<MachineSettings>[];
  /** The cluster's pod and Service ranges. No machine's address may lie in them. */
  readonly reservedRanges: readonly string[];
  /** For a cluster with IPv6: the families of its pods and Services, the primary one first. */
  readonly families?: readonly Family[];
  /** A driver throws `needsCredentials` if a secret that it needs is missing. */
  readonly secrets: Secrets;
  /** What to multiply every deadline by, for slow machines. At least 1. */
  readonly patience: number;
  /** A folder for the driver's own files, shared by all its clusters. It may not exist yet. */
  readonly folder: string;
}

/** Whether the machine is a container, whose root user shares the kernel with a host. */
export type Isolation = "none" | "container" | "rootless-container";

export interface Machine {
  readonly name: string;
  /** `unclaimed`: a borrowed host that answers, but is not yet this node's. Preflight runs commands on it. */
  readonly state: "running" | "stopped" | "unreachable" | "unclaimed";
  /** Why it is unreachable. */
  readonly why?: string;
  /** The machine refuses the driver's login, so frequent retries could get the daemon locked out. */
  readonly refuses?: boolean;
  /** The IPv4 address that other machines use. It survives restarts, and may be empty while unreachable. */
  readonly address: string;
  /** Its IPv6 address, which also survives restarts. A cluster with IPv6 needs both. */
  readonly ipv6Address?: string;
  readonly isolation: Isolation;
}

export interface Command {
  readonly argv: readonly string[];
  readonly stdin?: Readable;
  /** The driver writes to these, respects their back-pressure, and leaves them open. */
  readonly stdout?: Writable;
  readonly stderr?: Writable;
  /** A hint: the input is small and all there, and the outputs take whatever comes. So it can share a kept shell. */
  readonly brief?: boolean;
}

export interface ExecResult {
  readonly exitCode: number;
}

export interface ExposeRequest {
  readonly machines: readonly string[];
  readonly port: number;
  /** An HTTPS path that answers 200 on a machine that should get traffic. */
  readonly healthPath: string;
  /**
   * A client certificate and its key, in PEM, for a cluster that answers 401 without one. A balancer that cannot send
   * it must take 401 as healthy.
   */
  readonly healthCertificate?: string;
  /** The port to publish on the loopback address. */
  readonly localPort: number;
}

export interface Endpoint {
  /** What the machines dial. */
  readonly host: string;
  readonly port: number;
}

export interface PublishedPort {
  /** Where to listen, on the driver's own machine. */
  readonly address: string;
  readonly port: number;
  /** Each TCP connection goes to the port `target` of one of these that answers. They may not exist yet. */
  readonly machines: readonly string[];
  readonly target: number;
  /** Only for a driver that `publishesUdp`. Datagrams go to one of the machines that run. Absent for TCP. */
  readonly protocol?: "udp";
}

export interface PublishRequest {
  readonly ports: readonly PublishedPort[];
  /** A loopback port for an image registry. Its images last until the cluster is released. */
  readonly registryPort?: number;
}

export interface Published {
  /** Where the machines reach that registry, over HTTP. A name that ends in `.quorate.internal` bypasses their proxy. */
  readonly registry?: Endpoint;
}

/** `off` asks the machine to shut down, and `cut` pulls its plug. */
export type Power = "on" | "off" | "cut";

/** A command's non-zero exit is a result. A transport failure throws, and means that the outcome is unknown. */
export interface Fleet {
  /** Every reason why the missing machines cannot be made. It may fill caches, and changes nothing else. */
  check(call: Call): Promise<Problem[]>;
  /** Makes, claims or starts the machine, and returns once it takes commands. Idempotent, and never deletes. */
  ensure(machine: string, call: Call): Promise<Machine>;
  /** The machines that exist. Unreachable is not absent. */
  list(call: Call): Promise<Machine[]>;
  /** Runs as root. Aborting ends the command. */
  exec(machine: string, command: Command, call: Call): Promise<ExecResult>;
  /** `"all"` also removes whatever else the driver made for this cluster id. */
  release(machines: readonly string[] | "all", call: Call): Promise<void>;
  /** A stream to a port, as the machine sees it. Without one, it is relayed through `exec`. */
  connect?(machine: string, target: Endpoint, call: Call): Promise<Duplex | undefined>;
  /** For a driver that `exposes`: a stable address in front of the machines, which may not exist yet. Idempotent. */
  expose?(request: ExposeRequest, call: Call): Promise<Endpoint>;
  /** For a driver that `publishes`: publishes these ports, and withdraws all others. Idempotent. */
  publish?(request: PublishRequest, call: Call): Promise<Published>;
  /** One line for each part of this request that is not running. Calling `publish` again must fix them all. */
  inspect?(request: PublishRequest, call: Call): Promise<string[]>;
  /** Returns once the machine is stopped, or takes commands again. Idempotent. Its disk and its address stay. */
  power?(machine: string, state: Power, call: Call): Promise<void>;
  /**
   * For `equipped` machines: runs the command with an archive of the image as its input, and throws if that fails.
   * The archive names the image by its tag. A machine whose containerd has that very image may be skipped. Without
   * this method, each node pulls the add-ons' images.
   */
  pipeImage?(machine: string, image: string, argv: readonly string[], call: Call): Promise<void>;
  /** For `adopt`, when the id is lost: the ids of all clusters that may have this one's name. It changes nothing. */
  find?(call: Call): Promise<string[]>;
}

export type Supply = "equipped" | "bare" | "borrowed";

/** The part of a driver that a client needs to validate a cluster file. */
export interface DriverSchemas {
  readonly name: string;
  /**
   * - `equipped` machines come with containerd, kubeadm and the images, as a node image does.
   * - On `bare` ones, the daemon installs a bundle. This is the default.
   * - `borrowed` ones are the user's own bare hosts, each named by `host` in its settings. The daemon also checks
   *   them first, and removes the bundle again before `release`.
   */
  readonly supplies?: Supply;
  /** Its fleets have `expose`. Without that, each node gets an HAProxy of its own, from the bundle. */
  readonly exposes?: boolean;
  /** Its fleets have `publish`. Without that, a cluster file cannot have `ports` or `localRegistry`. */
  readonly publishes?: boolean;
  /** Its `publish` takes UDP ports too. */
  readonly publishesUdp?: boolean;
  /** Its machines can have an `ipv6Address`. Without that, `network.ipFamily` can only be `ipv4`. */
  readonly ipv6?: boolean;
  readonly settings: z.ZodObject;
  readonly machineSettings: z.ZodObject;
}

export interface Driver<Settings extends z.ZodObject = z.ZodObject, MachineSettings extends z.ZodObject = z.ZodObject>
  extends DriverSchemas {
  readonly apiVersion: typeof DRIVER_API_VERSION;
  readonly settings: Settings;
  readonly machineSettings: MachineSettings;
  /** Fills in, once, the defaults that a new cluster keeps, such as the image for a Kubernetes version. */
  complete?(
    settings: z.output<Settings>,
    kubernetesVersion: string | undefined,
  ): z.output<Settings> | Promise<z.output<Settings>>;
  /** The `patience` of a new cluster whose file gives none, from its completed settings. */
  patience?(settings: z.output<Settings>): number | Promise<number>;
  /** Does no I/O. */
  open(fleet: FleetRequest<z.output<Settings>, z.output<MachineSettings>>): Fleet;
}

export const defineDriver = <Settings extends z.ZodObject, MachineSettings extends z.ZodObject>(
  driver: Driver<Settings, MachineSettings>,
): Driver<Settings, MachineSettings> => driver;
