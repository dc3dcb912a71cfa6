// The start, progress and end of an operation, and what the monitor stores between operations.

import type { DrillReport, Problem } from "@quorate/sdk/internal";
import type { ClusterRecord, Seen, StoredOperation } from "../record.ts";
import { withoutFailedChange } from "../rollout.ts";
import { type Transition, transition } from "./transition.ts";

const ofOperation = (change: (operation: StoredOperation) => Partial<StoredOperation>): Transition =>
  transition(({ operation }) => ({ operation: { ...operation, ...change(operation) } }));

/** `base` is the previewed record. The keys that the monitor may have written since are kept. */
export const operationStarted = (base: ClusterRecord, operation: StoredOperation): Transition =>
  transition(({ seen, scheduled }) => ({ ...base, seen, scheduled, operation }));

export const deletionStarted = (operation: StoredOperation): Transition =>
  transition(() => ({ stage: "deleting", operation }));

/** The draft becomes the cluster's record. An error before this is a refusal, and after it a failure. */
export const draftAccepted = (draft: ClusterRecord): Transition =>
  transition(({ scheduled }) => ({
    ...draft,
    stage: draft.stage === "proposed" ? "building" : draft.stage,
    operation: { ...draft.operation, wanted: undefined },
    scheduled,
  }));

/** Pass `undefined` when the operation resumes. */
export const operationPaused = (paused: Problem | undefined): Transition => ofOperation(() => ({ paused }));

export const intentUpdated = (change: object): Transition =>
  ofOperation(({ intent }) => ({ intent: { ...intent, ...change } }));

export const drillReported = (drill: DrillReport): Transition => ofOperation(() => ({ drill }));

/** Nothing is left to do, and the cluster was seen in this phase. */
export const converged = (seen: Seen): Transition => transition(() => ({ stage: "built", excused: undefined, seen }));

/** Drops a change that no node has kept, and a recovery that has not begun. After a failure, the phase is unknown. */
export const operationEnded = (operation: StoredOperation): Transition =>
  transition((record) => ({
    ...withoutFailedChange(record),
    seen: operation.state === "succeeded" || record.operation.wanted ? record.seen : undefined,
    rebuild: record.rebuild?.stage === "decided" ? undefined : record.rebuild,
    operation,
  }));

/** Ignored if another operation has begun since the cluster was observed. */
export const phaseSeen = (operationId: string, seen: Seen): Transition =>
  transition(({ operation }) => (operation.id === operationId ? { seen } : {}));

/** Ignored if another cluster has taken the name. */
export const scheduledSnapshotEnded = (clusterId: string, scheduled: ClusterRecord["scheduled"]): Transition =>
  transition(({ id }) => (id === clusterId ? { scheduled } : {}));
