import { randomBytes, randomUUID } from "node:crypto";
import type { z } from "zod";
import { describeIssues } from "../bus/wire.ts";
import type { Driver, FleetRequest, Secrets } from "../driver.ts";
import { refusal } from "../problem.ts";
import { DEFAULT_NETWORK, NEEDS } from "../spec/nodes.ts";
import type { DriverSource } from "./source.ts";

type Settings = Readonly<Record<string, unknown>>;

/** A driver to check, and what a cluster file would give it. */
export interface Subject {
  readonly source: DriverSource;
  /** A cluster file's `driver` settings, without the name. */
  readonly settings?: Settings;
  /** The `machine` of each of the two nodes. */
  readonly machines?: readonly [Settings, Settings];
  readonly kubernetesVersion?: string;
  /** What to multiply every deadline by. The default is the driver's own. */
  readonly patience?: number;
  /** A `Map` will do. */
  readonly secrets?: Secrets;
  /** For the driver's files. The default is a temporary one. */
  readonly folder?: string;
}

function parsed(what: string, schema: z.ZodObject, value: Settings = {}): Settings {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw refusal("invalid-spec", `The driver refuses ${what}: ${describeIssues(result.error.issues)}`);
}

/** What the daemon would open the driver with, for a new cluster of two machines. */
export async function requestFor(driver: Driver, subject: Subject): Promise<Omit<FleetRequest, "folder">> {
  const given = parsed("its settings", driver.settings, subject.settings);
  const name = `conformance-${randomBytes(3).toString("hex")}`;
  const machines = [1, 2].map((slot) => ({
    name: `${name}-${slot}`,
    slot,
    settings: parsed(`the settings of machine ${slot}`, driver.machineSettings, subject.machines?.[slot - 1]),
    // No Kubernetes is started, so the smallest node's needs are enough.
    needs: NEEDS.agent,
  }));
  // Without `host`, the driver might try to connect to the machine's generated name.
  if (driver.supplies === "borrowed" && machines.some(({ settings }) => settings.host === undefined))
    throw refusal("invalid-spec", "The checks take two hosts", "Give two nodes, each with `machine: {host: ...}`.");
  const settings = (await driver.complete?.(given, subject.kubernetesVersion)) ?? given;
  return {
    cluster: { id: randomUUID(), name },
    settings,
    machines,
    reservedRanges: [DEFAULT_NETWORK.podCIDR, DEFAULT_NETWORK.serviceCIDR],
    secrets: subject.secrets ?? new Map(),
    patience: subject.patience ?? (await driver.patience?.(settings)) ?? 1,
  };
}
