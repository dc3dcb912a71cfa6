// Every operation, action, drift check and policy. The engine and the monitor name none of them.

import type { ServiceIdentifier } from "inversify";
import { ContainerModule } from "inversify";
import { addonActions } from "../addons/actions.ts";
import { unenforcedPolicies } from "../addons/checks.ts";
import { chartActions } from "../charts/actions.ts";
import { endpointActions } from "../endpoint/actions.ts";
import { portDrift } from "../endpoint/ports.ts";
import { Admission } from "../engine/admission.ts";
import type { OperationType } from "../engine/operation-type.ts";
import { readinessActions } from "../engine/readiness.ts";
import { Runner } from "../engine/runner.ts";
import type { Services } from "../engine/services.ts";
import { kubeadmActions } from "../kubeadm/actions.ts";
import { kubeadmDrift } from "../kubeadm/drift.ts";
import { autoRenew } from "../monitor/auto-renew.ts";
import { autoRepair } from "../monitor/auto-repair.ts";
import { kubeletCertificates } from "../monitor/kubelet-certificates.ts";
import type { Policy } from "../monitor/policy.ts";
import { revocationTrouble } from "../monitor/revocations.ts";
import { ScheduledSnapshots } from "../monitor/snapshot-schedule.ts";
import { nodeActions } from "../node/actions.ts";
import { adopt, adoptionActions } from "../operations/adopt/adopt.ts";
import { addons } from "../operations/apply/addons.ts";
import { apply, create, scale, upgrade } from "../operations/apply/apply.ts";
import { secure } from "../operations/apply/secure.ts";
import { renew } from "../operations/certificates/renew.ts";
import { rotate } from "../operations/certificates/rotate.ts";
import { deleteCluster } from "../operations/delete/delete.ts";
import { drill } from "../operations/drill/drill.ts";
import { drillActions } from "../operations/drill/rounds.ts";
import { start, stop } from "../operations/power/power.ts";
import { restart } from "../operations/power/restart.ts";
import { recoveryActions } from "../operations/recover/actions.ts";
import { recover, restore } from "../operations/recover/recover.ts";
import { repairActions } from "../operations/repair/actions.ts";
import { repair } from "../operations/repair/repair.ts";
import { rolloutActions } from "../operations/rollout/actions.ts";
import { secretActions } from "../operations/secrets/actions.ts";
import { rekey } from "../operations/secrets/rekey.ts";
import type { ActionTable } from "../session/action.ts";
import type { DriftCheck } from "../session/session.ts";
import { snapshotActions } from "../snapshots/actions.ts";

export const SERVICES: ServiceIdentifier<Services> = Symbol("services");
export const OPERATION: ServiceIdentifier<OperationType> = Symbol("operation");
export const ACTIONS: ServiceIdentifier<ActionTable> = Symbol("actions");
export const DRIFT_CHECK: ServiceIdentifier<DriftCheck> = Symbol("drift check");
export const POLICY: ServiceIdentifier<Policy> = Symbol("policy");

const OPERATIONS: readonly OperationType[] = [
  create,
  apply,
  scale,
  upgrade,
  secure,
  addons,
  renew,
  rotate,
  rekey,
  repair,
  recover,
  restore,
  stop,
  start,
  restart,
  drill,
  adopt,
  deleteCluster,
];

const ACTION_TABLES = [
  snapshotActions,
  nodeActions,
  endpointActions,
  kubeadmActions,
  chartActions,
  addonActions,
  readinessActions,
  rolloutActions,
  secretActions,
  repairActions,
  recoveryActions,
  drillActions,
  adoptionActions,
];

export const features = new ContainerModule(({ bind }) => {
  for (const operation of OPERATIONS) bind(OPERATION).toConstantValue(operation);
  for (const table of ACTION_TABLES) bind(ACTIONS).toResolvedValue(table, [SERVICES]);
  for (const check of [portDrift, kubeadmDrift, unenforcedPolicies]) bind(DRIFT_CHECK).toConstantValue(check);
  bind(POLICY).toResolvedValue(kubeletCertificates, [SERVICES]);
  bind(POLICY).toResolvedValue(revocationTrouble, [SERVICES]);
  bind(POLICY).toResolvedValue(autoRepair, [Admission, Runner]);
  bind(POLICY).toResolvedValue(autoRenew, [Admission]);
  bind(POLICY).toResolvedValue((services: Services) => new ScheduledSnapshots(services), [SERVICES]);
});
