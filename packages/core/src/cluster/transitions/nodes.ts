// Nodes as they join and leave.

import { withNodeParked, withoutNodes, withRemovalCommitted } from "../membership.ts";
import type { NodeRecord } from "../record.ts";
import { withNode } from "../record-access.ts";
import { withdrawn } from "../withdrawal.ts";
import { type Transition, transition } from "./transition.ts";

const ofNode = (name: string, change: Partial<NodeRecord>): Transition =>
  transition((record) => withNode(record, name, change));

/** Stored before anything is installed, since the node's certificates will name these addresses. */
export const addressPinned = (name: string, ip: string, ipv6?: string): Transition =>
  ofNode(name, { ip, ...(ipv6 && { ipv6 }) });

/** A host that was built by hand joins again with its own binaries. */
export const handBuiltHostReused = (name: string, ip: string): Transition => ofNode(name, { ip, handBuilt: true });

export const etcdInitialised = (name: string, peerUrl: string): Transition => ofNode(name, { peerUrl, voted: true });

/** Stored before etcd is asked, so that the learner is known even if its machine is then lost. */
export const learnerAnnounced = (name: string, peerUrl: string): Transition => ofNode(name, { peerUrl });

export const serverPromoted = (name: string): Transition => ofNode(name, { voted: true });

/** Also ends the repair's diagnosis, in the same write. A resumed repair could otherwise replace the replacement. */
export const markedForReplacement = (names: readonly string[]): Transition =>
  transition((record) => ({
    ...withRemovalCommitted(record, names, names),
    operation: { ...record.operation, intent: { skipsSnapshot: record.operation.intent?.skipsSnapshot } },
  }));

/** From here on the node cannot stay, even if a later spec lists it again. */
export const removalCommitted = (name: string): Transition =>
  transition((record) => withRemovalCommitted(record, [name]));

export const removalsWithdrawn = (): Transition => transition(withdrawn);

/** The node is out of the cluster. It will be reset and join again once its host answers. */
export const nodeParked = (name: string): Transition => transition((record) => withNodeParked(record, name));

export const nodeRemoved = (name: string): Transition => transition((record) => withoutNodes(record, [name]));
