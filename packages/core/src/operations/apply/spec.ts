// From a request to the record that an operation starts with, or a refusal. It touches no machine.

import { randomUUID } from "node:crypto";
import {
  brokenRules,
  checkSpec,
  clusterName,
  type DriverDefaults,
  driverFor,
  driverNameIn,
  driverRules,
  type FullSpec,
  findingOf,
  freePort,
  type Issue,
  invalidSpec,
  nodesOf,
  ProblemError,
  placedIn,
  portRules,
  problemOf,
  type RequestOf,
  refusal,
  type Spec,
  settingsIssues,
} from "@quorate/sdk/internal";
import { cannotChange, driverChange, impossibleChanges } from "../../cluster/changes.ts";
import { unmasked } from "../../cluster/masks.ts";
import { mergeSpec, resized, withDefaults } from "../../cluster/merge-spec.ts";
import type { Origin } from "../../cluster/record.ts";
import { type ClusterRecord, RECORD_VERSION, type StoredOperation } from "../../cluster/record.ts";
import { needsRollout } from "../../cluster/rollout.ts";
import type { Drivers } from "../../session/sessions.ts";
import type { OpenSnapshot } from "../../snapshots/snapshots.ts";
import { withUpgrade } from "./upgrade.ts";

/** `undefined` for a spec that `checkSpec` will refuse. */
export const nameIn = (input: unknown): string | undefined =>
  clusterName.safeParse((input as { name?: unknown } | null)?.name).data;

async function checked(input: unknown, drivers: Drivers, existing?: FullSpec, source = "The spec"): Promise<Spec> {
  const names = await drivers.names();
  const name = names.find((candidate) => candidate === driverFor(input, existing));
  const driver = name === undefined ? undefined : await drivers.get(name).catch(asRefusal);
  const result = checkSpec(unmasked(input, existing), { driver, names }, existing);
  if (result.issues) throw invalidSpec(source, result.issues.map(findingOf));
  return result.spec;
}

/** For `.catch`, where nothing has been changed yet. */
export function asRefusal(error: unknown): never {
  throw new ProblemError({ ...problemOf(error), refused: true });
}

function assertNone(issues: readonly Issue[]): void {
  if (issues.length > 0) throw invalidSpec("The spec", issues.map(findingOf));
}

/** The driver's last word on the settings: the rules that a JSON Schema cannot hold, and the keys that nobody gave. */
async function assertAccepted(spec: FullSpec, drivers: Drivers): Promise<void> {
  const { name, ...settings } = spec.driver;
  const driver = await drivers.get(name);
  const request = { settings, machines: nodesOf(spec).map(({ machine = {} }) => machine) };
  const issues = driver.validate ? await driver.validate(request).catch(asRefusal) : settingsIssues(driver, request);
  assertNone(issues.map((issue) => placedIn(spec, issue)));
}

export async function specForNew(
  input: unknown,
  defaults: DriverDefaults | undefined,
  drivers: Drivers,
): Promise<FullSpec> {
  const spec = withDefaults(await checked(input, drivers));
  const driver = await drivers.get(spec.driver.name);
  const base = defaults?.[driver.name] ?? (await drivers.defaults())[driver.name];
  const given = { ...spec, driver: { ...base, ...spec.driver } };
  const source = base ? "The spec, with its defaults from the environment," : undefined;
  const { name: _name, ...settings } = (await checked(given, drivers, undefined, source)).driver ?? {};
  await assertAccepted(given, drivers);
  const completed = (await driver.complete?.(settings, spec.kubernetes?.version)) ?? settings;
  const patience = spec.patience ?? (await driver.patience?.(completed)) ?? 1;
  return {
    ...spec,
    driver: Object.assign({ name: "" }, completed, { name: driver.name }),
    ...(patience > 1 && { patience }),
  };
}

export function assertWhole({ name, stage }: ClusterRecord): void {
  if (stage === "deleting")
    throw refusal("half-deleted", `${name} is partly deleted`, `Finish that with \`quorate delete ${name}\`.`);
}

/** `why` says what makes this request one that `protect` is against. */
export function assertUnprotected({ name, spec, stage }: ClusterRecord, why = ""): void {
  if (spec.protect && stage !== "proposed")
    throw refusal("protected", `${name} has \`protect: true\`${why}`, "Apply its file with `protect: false` first.");
}

/** Any other operation would finish it, and so lose data without having said so. */
export function assertNotRebuilding({ name, rebuild }: ClusterRecord): void {
  if (rebuild)
    throw refusal(
      "half-recovered",
      `A recovery or restore of ${name} is unfinished`,
      `Carry on with \`quorate recover ${name}\`.`,
    );
}

/** A rebuild makes the cluster as it was, from the content that was last applied. */
export function specForRecovery(record: ClusterRecord, wanted: FullSpec): FullSpec {
  const { manifests, files, registries } = (record.applied ? record : { spec: wanted }).spec;
  if (needsRollout(record, wanted))
    throw refusal(
      "cannot-change",
      `${record.name} cannot take another version, endpoint, SANs or kubeadm settings while it is brought back`,
      "Keep those as they were, and apply the change afterwards.",
    );
  return { ...wanted, manifests, files, registries };
}

export async function specForExisting(input: unknown, record: ClusterRecord, drivers: Drivers): Promise<FullSpec> {
  assertWhole(record);
  const otherDriver = driverChange(record.spec, driverNameIn(input) ?? record.spec.driver.name);
  if (otherDriver.length > 0) throw cannotChange(record.name, otherDriver);

  const wanted = mergeSpec(await checked(input, drivers, record.spec), record.spec);
  if (record.borrowed) assertNone(driverRules(wanted, await drivers.get(wanted.driver.name), true));
  const impossible = impossibleChanges(record, wanted);
  if (impossible.length > 0) throw cannotChange(record.name, impossible);
  assertNone([...brokenRules(wanted), ...portRules(wanted, true)]);
  await assertAccepted(wanted, drivers);
  return withUpgrade(record, wanted);
}

/** The stored bundle is that of the present version, unless this is the same upgrade again. */
export function upgradedSpec(
  { spec }: ClusterRecord,
  { version, bundle, maxUnavailable }: RequestOf<"cluster.upgrade">,
): unknown {
  return { ...spec, kubernetes: { version, bundle }, maxUnavailable };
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
  const scaled = {
    ...spec,
    ...(allowEven && { allowEven }),
    ...(typeof counts.servers === "number" && { servers: resized(spec, "server", counts.servers) }),
    ...(typeof counts.agents === "number" && { agents: resized(spec, "agent", counts.agents) }),
  };
  assertNone([...portRules(scaled, true)]);
  return scaled;
}

/** What a request adds to its operation. */
export type Terms = Partial<Origin> & Pick<StoredOperation, "timeoutMs">;

export function newOperation(
  cluster: { id: string; name: string },
  kind: StoredOperation["kind"],
  more: Terms & Pick<StoredOperation, "wanted" | "intent" | "changes">,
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
export async function newRecord(spec: FullSpec, drivers: Drivers, taken: readonly number[]): Promise<ClusterRecord> {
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
    operation: newOperation(cluster, "create", { wanted: spec }),
  };
}

/** The record with which the machines of a running cluster are asked about it. */
export async function adopting(
  { name, spec: input, defaults }: RequestOf<"cluster.adopt">,
  drivers: Drivers,
  taken: readonly number[],
): Promise<{ record: ClusterRecord; file: Spec; driver: FullSpec["driver"] }> {
  const file = await checked(input, drivers);
  if (file.name !== name) throw refusal("usage", `The cluster file is of ${file.name}, and the request of ${name}`);
  // An upgraded cluster has outgrown its node image.
  const spec = await specForNew({ ...file, kubernetes: undefined }, defaults, drivers);
  const record = await newRecord(spec, drivers, taken);
  const driver = { ...defaults?.[spec.driver.name], ...file.driver, name: spec.driver.name };
  return { record, file, driver };
}

/** The record of a cluster that the daemon knows only from a snapshot. It keeps its id, and so finds what is left of it. */
export async function restoredRecord(
  saved: OpenSnapshot["cluster"],
  { name, spec: input, defaults }: RequestOf<"cluster.restore">,
  drivers: Drivers,
  taken: readonly number[],
): Promise<ClusterRecord> {
  if (saved.name !== name)
    throw refusal(
      "other-cluster",
      `The snapshot is of ${saved.name}, whose name is in its data and its certificates`,
      `Restore it with \`quorate snapshot restore ${saved.name}\`.`,
    );
  const driver = { ...saved.spec.driver, ...defaults?.[saved.spec.driver.name] };
  const here = { ...saved.spec, driver };
  const given = await checked(input ?? here, drivers, here);
  if (given.name !== name) throw refusal("usage", `The cluster file is of ${given.name}, and the snapshot of ${name}`);
  const wanted = mergeSpec(given, here);
  const operation = newOperation(saved, "restore", { wanted });
  const localPort = wanted.api?.port ?? (taken.includes(saved.localPort) ? await freePort() : saved.localPort);
  // The machines may be had in another way here, from the same driver.
  const spec = { ...saved.spec, driver: { ...wanted.driver, name: driver.name } };
  const record: ClusterRecord = {
    ...saved,
    spec,
    localPort,
    stage: "proposed",
    access: undefined,
    rebuild: undefined,
    operation,
  };
  await specForExisting(wanted, { ...record, spec: { ...spec, api: { ...spec.api, port: localPort } } }, drivers);
  return { ...record, operation: { ...operation, wanted: specForRecovery(record, wanted) } };
}
