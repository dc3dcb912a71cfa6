// The progress of a rollout.
import type { ClusterPki, ClusterRecord, Rollout } from "../record.ts";
import { withReissue, withRollout, withRolloutFinished } from "../rollout.ts";
import { withNextKeys } from "../secret-keys.ts";
import { type Transition, transition } from "./transition.ts";

const ofRollout = (change: Rollout): Transition => transition((record) => withRollout(record, change));

/** `broken` did not work before the change, and so is not waited for after it. */
export const baselineRecorded = (broken: NonNullable<ClusterRecord["excused"]>): Transition =>
  transition(() => ({ excused: broken.length > 0 ? broken : undefined }));

export const expiredNodesFound = (names: readonly string[]): Transition => ofRollout({ lapsed: names });

export const nodeUpdateStarted = (): Transition => ofRollout({ midway: true });

/** Once one node has kept the change, a failure no longer rolls the spec back. */
export const nodeUpdateKept = (): Transition => ofRollout({ before: undefined });

export const nodesRolledBack = (): Transition => ofRollout({ midway: undefined });

export const podsRestarted = (): Transition => ofRollout({ restartsPods: undefined });

export const rolloutFinished = (): Transition => transition(withRolloutFinished);

/** Each stage of a CA rotation is a rollout. Once the new service account key signs, pods restart for new tokens. */
export const rotationAdvanced = (pki: ClusterPki): Transition =>
  transition((record) => withNextKeys(withReissue(record, pki, !!pki.rotation?.others?.serviceAccount)));

/** The rotation has finished, or has paused at the stage that the user asked for. */
export const rotationStopped = (authorities: ClusterPki): Transition => transition(() => ({ authorities }));
