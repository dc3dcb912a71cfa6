// Turns a request's spec into the cluster's full spec, or refuses it. Touches no machine.

import { randomUUID } from "node:crypto";
import type { Reply } from "@quorate/sdk/internal";
import {
  brokenRules,
  checkSpec,
  countOf,
  type DriverDefaults,
  driverFor,
  driverRules,
  type FullSpec,
  findingOf,
  freePort,
  type Issue,
  invalidSpec,
  nodesOf,
  portRules,
  type RequestOf,
  type Spec,
  settingsIssues,
  takenPool,
} from "@quorate/sdk/internal";
import { cannotChange, driverChange, impossibleChanges } from "../../cluster/changes.ts";
import { asRefusal } from "../../cluster/guards.ts";
import { unmasked } from "../../cluster/masks.ts";
import { mergeSpec, resized, withDefaults } from "../../cluster/merge-spec.ts";
import { type ClusterRecord, RECORD_VERSION } from "../../cluster/record.ts";
import { newOperation } from "../../engine/admission.ts";
import type { Drivers } from "../../session/sessions.ts";
import { wholeSpec } from "./defaults.ts";
import { withUpgrade } from "./upgrade.ts";

export async function checkedSpec(
  input: unknown,
  drivers: Drivers,
  existing?: FullSpec,
  source = "The spec",
): Promise<Spec> {
  const names = await drivers.names();
  const name = names.find((candidate) => candidate === driverFor(input, existing));
  const driver = name === undefined ? undefined : await drivers.get(name).catch(asRefusal);
  const result = checkSpec(unmasked(input, existing), { driver, names }, existing);
  if (result.issues) throw invalidSpec(source, result.issues.map(findingOf));
  return result.spec;
}

/** Translates the path of a driver's issue into its path in the spec. */
function placedIn(spec: Spec, { path: [part, ...rest], ...issue }: Reply<"validate">["issues"][number]): Issue {
  if (part !== "machines") return { ...issue, path: ["driver", ...rest] };
  const [index, ...inner] = rest;
  const servers = countOf(spec.servers ?? 1);
  const node = Number(index) < servers ? ["servers", Number(index)] : ["agents", Number(index) - servers];
  return { ...issue, path: [...node, "machine", ...inner] };
}

function assertNone(issues: readonly Issue[]): void {
  if (issues.length > 0) throw invalidSpec("The spec", issues.map(findingOf));
}

/** Has the driver validate the final settings, for rules that JSON Schema cannot express and for missing keys. */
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
  const spec = withDefaults(await checkedSpec(input, drivers));
  const driver = await drivers.get(spec.driver.name);
  const base = defaults?.[driver.name] ?? (await drivers.defaults())[driver.name];
  const given = { ...spec, driver: { ...base, ...spec.driver } };
  const source = base ? "The spec, with its defaults from the environment," : undefined;
  const { name: _name, ...settings } = (await checkedSpec(given, drivers, undefined, source)).driver ?? {};
  await assertAccepted(given, drivers);
  const completed = (await driver.complete?.(settings, spec.kubernetes?.version)) ?? settings;
  return { ...spec, driver: Object.assign({ name: "" }, completed, { name: driver.name }) };
}

export async function specForExisting(
  input: unknown,
  record: ClusterRecord,
  drivers: Drivers,
  { whole, defaults }: Pick<RequestOf<"cluster.apply">, "whole" | "defaults"> = {},
): Promise<FullSpec> {
  const otherDriver = driverChange(record.spec, driverFor(input, whole ? undefined : record.spec));
  if (otherDriver.length > 0) throw cannotChange(record.name, otherDriver);

  const given = await checkedSpec(input, drivers, record.spec);
  const wanted = whole ? await wholeSpec(given, record.spec, defaults, drivers) : mergeSpec(given, record.spec);
  if (record.borrowed) assertNone(driverRules(wanted, await drivers.get(wanted.driver.name), true));
  const impossible = impossibleChanges(record, wanted);
  if (impossible.length > 0) throw cannotChange(record.name, impossible);
  assertNone([...brokenRules(wanted), ...takenPool(wanted), ...portRules(wanted, true)]);
  await assertAccepted(wanted, drivers);
  return withUpgrade(record, wanted);
}

export async function scaledSpec(
  { spec }: ClusterRecord,
  { servers, agents, allowEven }: RequestOf<"cluster.scale">,
  drivers: Drivers,
): Promise<FullSpec> {
  const { name, network, etcd } = spec;
  const asked = { name, servers, agents, allowEven: allowEven || spec.allowEven, network, etcd };
  const counts = await checkedSpec(asked, drivers, undefined, "The request");
  const scaled = {
    ...spec,
    ...(allowEven && { allowEven }),
    ...(typeof counts.servers === "number" && { servers: resized(spec, "server", counts.servers) }),
    ...(typeof counts.agents === "number" && { agents: resized(spec, "agent", counts.agents) }),
  };
  assertNone([...portRules(scaled, true)]);
  return scaled;
}

/** `taken` are the ports of other clusters. A stopped cluster's port looks free, but must not be reused. */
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
