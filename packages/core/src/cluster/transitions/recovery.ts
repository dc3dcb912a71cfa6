// The progress of a recovery or a restore.
import type { Recovery } from "../record.ts";
import { stored, withNode } from "../record-access.ts";
import { type Transition, transition } from "./transition.ts";

const ofRecovery = (change: (recovery: Recovery) => Partial<Recovery>): Transition =>
  transition(({ rebuild }) => ({ rebuild: rebuild && { ...rebuild, ...change(rebuild) } }));

/** From here on, the recovery outlives an operation that fails. */
export const recoveryCommitted = (): Transition =>
  ofRecovery(({ stage }) => ({ stage: stage === "decided" ? "halting" : stage }));

/** The next machine of that name is a new one, and so is not lost. */
export const machineAbandoned = (name: string): Transition =>
  transition((record) =>
    ofRecovery(({ lost }) => ({ lost: lost.filter((each) => each !== name) }))(
      withNode(record, name, { ip: undefined }),
    ),
  );

/** Stored first, since a try that is interrupted may have made the data already. */
export const revisionChosen = (revision: number): Transition => ofRecovery(() => ({ revision }));

/** `seed` has the data and the only vote. The record goes back to what that data has installed. */
export const etcdRestored = (seed: string, peerUrl: string): Transition =>
  transition((record) => {
    const rebuild = stored(record, "rebuild");
    const { snapshot, revision = 0, before, outdated } = rebuild;
    return {
      seed,
      installed: before.installed,
      manifestsDigest: before.manifestsDigest,
      addons: before.addons,
      roll: record.roll ?? (outdated ? {} : undefined),
      rebuild: { ...rebuild, stage: "restored" },
      restored: snapshot ? { snapshot, revision } : record.restored,
      nodes: record.nodes.map((node) =>
        node.name === seed
          ? { ...node, voted: true, peerUrl, leaving: node.leaving && { spec: node.leaving.spec } }
          : { ...node, voted: false, peerUrl: undefined },
      ),
    };
  });

export const recoveryFinished = (): Transition => transition(() => ({ rebuild: undefined }));
