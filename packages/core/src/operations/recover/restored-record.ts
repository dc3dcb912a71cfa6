// The spec and the record that a recovery or a restore begins with.

import type { FullSpec, RequestOf } from "@quorate/sdk/internal";
import { freePort, refusal } from "@quorate/sdk/internal";
import { mergeSpec } from "../../cluster/merge-spec.ts";
import type { ClusterRecord } from "../../cluster/record.ts";
import { needsRollout } from "../../cluster/rollout.ts";
import { newOperation } from "../../engine/admission.ts";
import type { Drivers } from "../../session/sessions.ts";
import type { OpenSnapshot } from "../../snapshots/snapshots.ts";
import { checkedSpec, specForExisting } from "../apply/spec.ts";

/** A recovery brings the cluster back as it was, so it keeps the last applied files and refuses new settings. */
export function specForRecovery(record: ClusterRecord, wanted: FullSpec): FullSpec {
  const { manifests, charts, files, registries } = (record.applied ? record : { spec: wanted }).spec;
  if (needsRollout(record, wanted))
    throw refusal(
      "cannot-change",
      `${record.name} cannot take another version, endpoint, SANs, or security or kubeadm settings while it is brought back`,
      "Keep those as they were, and apply the change afterwards.",
    );
  return { ...wanted, manifests, charts, files, registries };
}

/** The record of a cluster that the daemon knows only from a snapshot. The old id lets it find remaining machines. */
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
  const given = await checkedSpec(input ?? here, drivers, here);
  if (given.name !== name) throw refusal("usage", `The cluster file is of ${given.name}, and the snapshot of ${name}`);
  const wanted = mergeSpec(given, here);
  const operation = newOperation(saved, "restore", { wanted });
  const localPort = wanted.api?.port ?? (taken.includes(saved.localPort) ? await freePort() : saved.localPort);
  // The driver stays the same, but its settings may differ on this daemon's machine.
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
