import { type Call, type RequestOf, refusal } from "@quorate/sdk/internal";
import type { Content } from "../../cluster/content.ts";
import { assertReadable } from "../../cluster/key-guards.ts";
import { nodeNamed, nodesBeingRemoved } from "../../cluster/membership.ts";
import { type Observation, unmanagedMembers } from "../../cluster/observation.ts";
import type { ClusterRecord, Recovery } from "../../cluster/record.ts";
import { nodesIn, specsByName } from "../../cluster/record-access.ts";
import { needsRollout, unfinishedRollout } from "../../cluster/rollout.ts";
import { nodesLost, nodesToDestroy, volumesLost } from "../../engine/losses.ts";
import type { Preview } from "../../engine/operation-type.ts";
import { editsLost } from "../../kubeadm/hand-edits.ts";
import { observeAfterElection } from "../../observe/planning.ts";
import {
  assertAccountedFor,
  assertQuorumLost,
  planRecovery,
  survivingMembers,
  withRecovery,
} from "../../plan/recovery.ts";
import type { Session } from "../../session/session.ts";
import type { OpenSnapshot, Snapshots } from "../../snapshots/snapshots.ts";
import { chooseSnapshot } from "./source.ts";

/** Refuses if the cluster has machines that are newer than the snapshot, since they would go on serving. */
function assertNoUnknownMachines({ record, machines }: Session, unmanaged: readonly string[]): void {
  const unknown = [...machines.keys()].filter((name) => !record.nodes.some((node) => node.name === name));
  const strays = [...new Set([...unknown, ...unmanaged])];
  if (strays.length === 0) return;
  throw refusal(
    "not-seen-gone",
    `${record.name} has machines that the snapshot does not know: ${strays.join(", ")}`,
    "List them in a cluster file, and add --file FILE. Or remove them, and name each server among them with --lost.",
  );
}

const differ = (saved: OpenSnapshot["cluster"], record: ClusterRecord): boolean =>
  saved.roll !== undefined || saved.reissues !== record.reissues || needsRollout(record, saved.spec);

const trustOf = ({ authorities }: Pick<ClusterRecord, "authorities">): string =>
  `${authorities?.cluster.cert}${authorities?.serviceAccount.pub}`;

const leftBehind = (host: string): string =>
  `${host} is given up with its keys and data. Keep it off the network until you have run /etc/quorate/uninstall there`;

export interface Recovering {
  /** The recovery, under its stored key. It moves into the record once the operation is accepted. */
  readonly rebuild: Recovery;
}

interface Choice {
  readonly recovery: Recovery;
  readonly findings: readonly string[];
  readonly losses: readonly string[];
  /** The user's files, as the snapshot holds them. */
  readonly content?: Content;
}

/** Chooses the data to recover from. An unfinished recovery keeps its choice, unless the user names a snapshot. */
async function choose(
  record: ClusterRecord,
  observed: Observation,
  snapshots: Snapshots,
  asked: Pick<Recovery, "lost" | "snapshot">,
): Promise<Choice> {
  const { name } = record;
  const { lost } = asked;
  const earlier = asked.snapshot === undefined ? record.rebuild : undefined;
  const surviving = survivingMembers(record, observed, lost).map((server) => server.name);
  if (earlier?.stage === "restored" && surviving.includes(record.seed))
    return { recovery: { ...earlier, lost }, findings: [`${record.seed} has the data already.`], losses: [] };

  const revisions = surviving.map((server) => observed.nodes.get(server)?.etcd?.report?.revision);
  const snapshot = asked.snapshot ?? earlier?.snapshot;
  const { opened, shown, newer, passedOver } = await chooseSnapshot(snapshots, record, snapshot, revisions);
  if (opened) assertReadable(record.spec, opened.cluster);
  const { endpoint, installed, manifestsDigest, addons, releases, secretKeys } = opened?.cluster ?? record;
  const held = revisions.map((revision) =>
    revision === undefined ? "data that can be read only once it has stopped" : `revision ${revision}`,
  );
  return {
    content: opened?.content,
    recovery: {
      id: new Date().toISOString().replace(/[-:.]/g, ""),
      snapshot: opened && shown?.id,
      before: { endpoint, installed, manifestsDigest, addons, releases, secretKeys },
      outdated: opened && differ(opened.cluster, record),
      otherTrust: opened && trustOf(opened.cluster) !== trustOf(record),
      rival: newer && { id: newer.id, revision: newer.revision },
      lost,
      stage: "decided",
    },
    findings: [
      ...passedOver,
      ...(shown ? [`The snapshot ${shown.id} has revision ${shown.revision}.`] : []),
      ...surviving.map((server, at) => `${server} has ${held[at]}, and keeps a copy of it in place of any older copy.`),
    ],
    losses: [
      opened
        ? `${name} goes back to ${opened.takenAt}, and every later write is lost`
        : `${name} goes on from ${surviving.length > 1 ? "the most up to date of " : ""}${surviving.join(", ")}, and every write that had not reached it is lost`,
      "The API is down meanwhile",
    ],
  };
}

/** The session's record must have the request's spec. */
export async function previewRecovery(
  session: Session,
  snapshots: Snapshots,
  kind: "recover" | "restore",
  { lost: declared = [], snapshot }: RequestOf<"recover.plan">,
  call: Call,
): Promise<Preview<Recovering>> {
  const { record } = session;
  const observed = await observeAfterElection(session, call);
  // Some drivers list only the machines that they are told of, so also ask etcd for its voters.
  const unmanaged = (record.stage === "proposed" ? unmanagedMembers(observed) : []).flatMap(({ name, votes }) =>
    votes ? [name] : [],
  );
  const undeclared = unmanaged.filter((name) => !declared.includes(name));
  assertNoUnknownMachines(session, undeclared);
  const lost = declared.filter((name) => !unmanaged.includes(name)).map((name) => nodeNamed(record, name));
  assertAccountedFor(record, observed, lost);
  if (kind === "recover") assertQuorumLost(record, observed, lost);
  const { recovery, findings, losses, content } = await choose(record, observed, snapshots, { lost, snapshot });

  const exists = (name: string): boolean => session.machines.has(name);
  const abandoned = lost.filter((name) => exists(name) && !session.isRunning(name));
  const listed = specsByName(record.spec);
  const fate = record.borrowed ? "wiped if it answers again while the cluster file lists it" : "destroyed";
  const removed = nodesToDestroy(record).filter((name) => exists(name) && !abandoned.includes(name));
  const loss = [
    ...losses,
    ...abandoned.map((name) =>
      record.borrowed && !listed.has(name) ? leftBehind(name) : `${name} is ${fate}, with all the data there`,
    ),
    ...lost
      .filter((name) => session.isRunning(name))
      .map((name) => `${name} answers now. If it stops during this, it is ${fate}, with all the data there`),
    nodesLost(record, removed),
    await editsLost(session, call),
    record.roll && `This also finishes ${unfinishedRollout(record).what}`,
  ];
  const untouched = record.stage === "proposed" && !record.nodes.some(({ name }) => exists(name));
  const renewed = nodesIn(record).filter(({ name, leaving }) => !exists(name) && !leaving);
  return {
    findings: [
      ...findings,
      ...renewed.map(
        ({ name }) => `${name} ${record.borrowed ? "is set up afresh" : "has no machine, and gets a new one"}.`,
      ),
    ],
    losses: untouched ? [] : loss,
    steps: planRecovery(withRecovery(record, observed, recovery), observed),
    partial: true,
    removes: [...new Set([...abandoned, ...nodesBeingRemoved(record)])],
    lostVolumes: await volumesLost(session, observed, [...abandoned, ...removed], call),
    intent: { rebuild: recovery },
    content: record.stage === "proposed" ? content : undefined,
  };
}
