// From a request to the record that an operation starts with, or a refusal. It touches no machine.
import { randomUUID } from "node:crypto";
import {
  brokenRules,
  checkSpec,
  clusterName,
  type DriverDefaults,
  driverNameIn,
  type FullSpec,
  findingOf,
  freePort,
  invalidSpec,
  nodesOf,
  type RequestOf,
  refusal,
  type Spec,
} from "@quorate/sdk/internal";
import { type ClusterRecord, RECORD_VERSION, type StoredOperation } from "../cluster/record.ts";
import { overStored, resized, withDefaults } from "../cluster/wanted.ts";
import { cannotChange, driverChange, impossibleChanges } from "../plan/changes.ts";
import type { Drivers } from "./drivers.ts";

/** `undefined` for a spec that `checkSpec` will refuse. */
export const nameIn = (input: unknown): string | undefined =>
  clusterName.safeParse((input as { name?: unknown } | null)?.name).data;

async function checked(input: unknown, drivers: Drivers, existing?: FullSpec, source = "The spec"): Promise<Spec> {
  const result = checkSpec(input, await drivers.all(), existing);
  if (result.issues) throw invalidSpec(source, result.issues.map(findingOf));
  return result.spec;
}

export async function specForNew(
  input: unknown,
  defaults: DriverDefaults | undefined,
  drivers: Drivers,
): Promise<FullSpec> {
  const spec = withDefaults(await checked(input, drivers));
  const driver = await drivers.get(spec.driver.name);
  const base = (defaults ?? (await drivers.defaults()))[driver.name];
  const { name: _name, ...settings } =
    (await checked({ ...spec, driver: { ...base, ...spec.driver } }, drivers, undefined, "The environment")).driver ??
    {};
  const completed = (await driver.complete?.(settings, spec.kubernetes?.version)) ?? settings;
  const patience = spec.patience ?? (await driver.patience?.(completed)) ?? 1;
  return { ...spec, driver: { name: driver.name, ...completed }, ...(patience > 1 && { patience }) };
}

export async function specForExisting(input: unknown, record: ClusterRecord, drivers: Drivers): Promise<FullSpec> {
  if (record.stage === "deleting") {
    throw refusal(
      "half-deleted",
      `${record.name} is partly deleted`,
      `Finish that with \`quorate delete ${record.name}\`.`,
    );
  }
  const otherDriver = driverChange(record.spec, driverNameIn(input) ?? record.spec.driver.name);
  if (otherDriver.length > 0) throw cannotChange(record.name, otherDriver);

  const wanted = overStored(await checked(input, drivers, record.spec), record.spec);
  const impossible = impossibleChanges(record, wanted);
  if (impossible.length > 0) throw cannotChange(record.name, impossible);
  const broken = brokenRules(wanted);
  if (broken.length > 0) throw invalidSpec("The spec", broken.map(findingOf));
  return wanted;
}

export async function scaledSpec(
  { spec }: ClusterRecord,
  { servers, agents, allowEven }: RequestOf<"cluster.scale">,
  drivers: Drivers,
): Promise<FullSpec> {
  const counts = await checked(
    {
      name: spec.name,
      servers,
      agents,
      allowEven: allowEven || spec.allowEven,
      network: spec.network,
      etcd: spec.etcd,
    },
    drivers,
    undefined,
    "The request",
  );
  return {
    ...spec,
    ...(allowEven && { allowEven }),
    ...(typeof counts.servers === "number" && { servers: resized(spec, "server", counts.servers) }),
    ...(typeof counts.agents === "number" && { agents: resized(spec, "agent", counts.agents) }),
  };
}

export function newOperation(
  cluster: { id: string; name: string },
  kind: StoredOperation["kind"],
  more: Pick<StoredOperation, "wanted" | "timeoutMs">,
): StoredOperation {
  return {
    id: randomUUID(),
    cluster: cluster.name,
    clusterId: cluster.id,
    kind,
    state: "running",
    startedAt: new Date().toISOString(),
    steps: 0,
    ...more,
  };
}

/** `taken` has the ports of other clusters, which may be stopped and so not hold them. */
export async function newRecord(
  spec: FullSpec,
  drivers: Drivers,
  taken: readonly number[],
  timeoutMs?: number,
): Promise<ClusterRecord> {
  let localPort = spec.api?.port;
  while (localPort === undefined || (spec.api?.port === undefined && taken.includes(localPort)))
    localPort = await freePort();
  const { supplies, exposes } = await drivers.get(spec.driver.name);
  const cluster = { id: randomUUID(), name: spec.name };
  return {
    version: RECORD_VERSION,
    ...cluster,
    createdAt: new Date().toISOString(),
    stage: "proposed",
    spec,
    borrowed: supplies === "borrowed",
    bare: supplies !== "equipped",
    exposed: exposes === true,
    nodes: [],
    lastSlot: 0,
    seed: nodesOf(spec)[0]?.name ?? "",
    localPort,
    installed: [],
    operation: newOperation(cluster, "create", { wanted: spec, timeoutMs }),
  };
}
