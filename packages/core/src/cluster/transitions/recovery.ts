// The progress of a recovery or a restore.
import type { Recovery } from "../record.ts";
import { required, withNode } from "../record-access.ts";
import { keysOf, mergedKeys } from "../secret-keys.ts";
import { type Transition, transition } from "./transition.ts";

const ofRecovery = (change: (recovery: Recovery) => Partial<Recovery>): Transition =>
  transition(({ rebuild: recovery }) => ({ rebuild: recovery && { ...recovery, ...change(recovery) } }));

/** From here on, the recovery stays in the record even if its operation fails. */
export const recoveryCommitted = (): Transition =>
  ofRecovery(({ stage }) => ({ stage: stage === "decided" ? "halting" : stage }));

/** Takes the node off `lost`, because its next machine is a new one. */
export const machineAbandoned = (name: string): Transition =>
  transition((record) =>
    ofRecovery(({ lost }) => ({ lost: lost.filter((each) => each !== name) }))(
      withNode(record, name, { ip: undefined, ipv6: undefined }),
    ),
  );

/** Stored before the restore, since an interrupted attempt may already have written data at this revision. */
export const revisionChosen = (revision: number): Transition => ofRecovery(() => ({ revision }));

/** `first` now has the data and the only vote. The installed components become those in the restored data. */
export const etcdRestored = (first: string, peerUrl: string): Transition =>
  transition((record) => {
    const recovery = required(record, "rebuild");
    const { snapshot, revision = 0, before, outdated } = recovery;
    // The data may have Secrets under keys that have been dropped since. A rollout rewrites them, and drops those again.
    const keys = mergedKeys(keysOf(record), keysOf(before));
    const gainsKeys = keys.length > keysOf(record).length;
    const rollout = record.roll ?? (outdated ? {} : undefined);
    return {
      ...(gainsKeys && { secretKeys: keys }),
      seed: first,
      installed: before.installed,
      manifestsDigest: before.manifestsDigest,
      addons: before.addons,
      releases: before.releases,
      roll: gainsKeys ? { ...rollout, before: undefined } : rollout,
      rebuild: { ...recovery, stage: "restored" },
      restored: snapshot ? { snapshot, revision } : record.restored,
      nodes: record.nodes.map((node) =>
        node.name === first
          ? { ...node, voted: true, peerUrl, leaving: node.leaving && { spec: node.leaving.spec } }
          : { ...node, voted: false, peerUrl: undefined },
      ),
    };
  });

export const recoveryFinished = (): Transition => transition(() => ({ rebuild: undefined }));
