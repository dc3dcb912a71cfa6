import type { Duplex, Readable, Writable } from "node:stream";
import type { z } from "zod";
import type { Problem } from "./problem.ts";

export interface Call {
  readonly signal: AbortSignal;
  progress(message: string): void;
}

export interface MachineRequest<MachineSettings = unknown> {
  /** The machine's host name. */
  readonly name: string;
  /** A small number, unique in the cluster, that the machine keeps for life. */
  readonly slot: number;
  readonly settings: MachineSettings;
  readonly needs: { readonly memoryBytes: number; readonly inotifyInstances: number };
}

/** All that a driver knows of a cluster. It is enough to find the machines again from a fresh process. */
export interface FleetRequest<Settings = unknown, MachineSettings = unknown> {
  readonly cluster: { readonly id: string; readonly name: string };
  readonly settings: Settings;
  readonly machines: readonly MachineRequest<MachineSettings>[];
  /** Ranges that the cluster uses inside, where no machine's address may lie. */
  readonly reservedRanges: readonly string[];
}

/** What a machine's root user does not own. */
export type Isolation = "none" | "container" | "rootless-container";

export interface Machine {
  readonly name: string;
  readonly state: "running" | "stopped" | "unreachable";
  /** The IPv4 address that other machines use. It survives restarts. */
  readonly address: string;
  readonly isolation: Isolation;
}

export interface Command {
  readonly argv: readonly string[];
  readonly stdin?: Readable;
  /** The driver writes to these, respects their back-pressure, and leaves them open. */
  readonly stdout?: Writable;
  readonly stderr?: Writable;
}

export interface ExecResult {
  readonly exitCode: number;
}

export interface ExposeRequest {
  readonly machines: readonly string[];
  readonly port: number;
  /** An HTTPS path that answers 200 on a machine that should get traffic. */
  readonly healthPath: string;
  /** The port to publish on the loopback address. */
  readonly localPort: number;
}

export interface Endpoint {
  /** What the machines dial. */
  readonly host: string;
  readonly port: number;
}

/** A command's non-zero exit is a result. A transport failure throws, and means that the outcome is unknown. */
export interface Fleet {
  /** Every reason why the missing machines cannot be made. It may fill caches, and changes nothing else. */
  check(call: Call): Promise<Problem[]>;
  /** Makes or starts the machine, and returns once it takes commands. Idempotent, and never deletes. */
  ensure(machine: string, call: Call): Promise<Machine>;
  /** The machines that exist. Unreachable is not absent. */
  list(call: Call): Promise<Machine[]>;
  /** Runs as root. Aborting ends the command. */
  exec(machine: string, command: Command, call: Call): Promise<ExecResult>;
  /** `"all"` also removes whatever else the driver made for this cluster id. */
  release(machines: readonly string[] | "all", call: Call): Promise<void>;
  /** A stream to a port on the machine's loopback. Without it, one is relayed through `exec`. */
  connect?(machine: string, port: number, call: Call): Promise<Duplex>;
  /** Puts one stable address in front of the machines. Idempotent, and may come before they exist. */
  expose?(request: ExposeRequest, call: Call): Promise<Endpoint>;
}

/** The light part of a driver, which is all that a client needs to check a cluster file. */
export interface DriverSchemas {
  readonly name: string;
  readonly settings: z.ZodObject;
  readonly machineSettings: z.ZodObject;
}

export interface Driver<Settings extends z.ZodObject = z.ZodObject, MachineSettings extends z.ZodObject = z.ZodObject>
  extends DriverSchemas {
  readonly apiVersion: 1;
  readonly settings: Settings;
  readonly machineSettings: MachineSettings;
  /** Fills in, once, the defaults that a new cluster keeps, such as the image for a Kubernetes version. */
  complete?(settings: z.output<Settings>, kubernetesVersion: string | undefined): z.output<Settings>;
  open(fleet: FleetRequest<z.output<Settings>, z.output<MachineSettings>>): Fleet;
}

export const defineDriver = <Settings extends z.ZodObject, MachineSettings extends z.ZodObject>(
  driver: Driver<Settings, MachineSettings>,
): Driver<Settings, MachineSettings> => driver;
