import { type Call, type RequestOf, refusal } from "@quorate/sdk/internal";
import type { Content } from "../../cluster/content.ts";
import { nodeNamed, nodesBeingRemoved } from "../../cluster/membership.ts";
import { type Observation, unmanagedMembers } from "../../cluster/observation.ts";
import type { ClusterRecord, Recovery } from "../../cluster/record.ts";
import { nodesIn } from "../../cluster/record-access.ts";
import { needsRollout, unfinishedRollout } from "../../cluster/rollout.ts";
import { nodesLost, nodesToDestroy } from "../../engine/losses.ts";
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

/** A snapshot may be older than some of the cluster's machines, which would go on serving. */
function assertNoStrays({ record, machines }: Session, strangers: readonly string[]): void {
  const unknown = [...machines.keys()].filter((name) => !record.nodes.some((node) => node.name === name));
  const strays = [...new Set([...unknown, ...strangers])];
  if (strays.length === 0) return;
  throw refusal(
    "not-seen-gone",
    `${record.name} has machines that the snapshot does not know: ${strays.join(", ")}`,
    "List them in a cluster file, and add --file FILE. Or remove them, and name each server among them with --lost.",
  );
}

const differ = (saved: OpenSnapshot["cluster"], record: ClusterRecord): boolean =>
  saved.roll !== undefined || saved.reissues !== record.reissues || needsRollout(record, saved.spec);

export interface Recovering {
  /** What the record gets once the operation is accepted. */
  readonly rebuild: Recovery;
}

interface Choice {
  readonly rebuild: Recovery;
  readonly findings: readonly string[];
  readonly losses: readonly string[];
  /** What the snapshot holds of the user's files. */
  readonly content?: Content;
}

/** One that is unfinished goes on from the same data, unless the user names other. */
async function choose(
  record: ClusterRecord,
  observed: Observation,
  snapshots: Snapshots,
  asked: Pick<Recovery, "lost" | "snapshot">,
): Promise<Choice> {
  const { name } = record;
  const { lost } = asked;
  const earlier = asked.snapshot === undefined ? record.rebuild : undefined;
  const survivors = survivingMembers(record, observed, lost).map((server) => server.name);
  if (earlier?.stage === "restored" && survivors.includes(record.seed))
    return { rebuild: { ...earlier, lost }, findings: [`${record.seed} has the data already.`], losses: [] };

  const revisions = survivors.map((server) => observed.nodes.get(server)?.etcd?.report?.revision);
  const { opened, shown, rival, passedOver } = await chooseSnapshot(
    snapshots,
    record,
    asked.snapshot ?? earlier?.snapshot,
    revisions,
  );
  const { endpoint, installed, manifestsDigest, addons } = opened?.cluster ?? record;
  const revisionOf = (server: string): string => {
    const revision = observed.nodes.get(server)?.etcd?.report?.revision;
    return revision === undefined ? "data that can be read only once it has stopped" : `revision ${revision}`;
  };
  return {
    content: opened?.content,
    rebuild: {
      id: new Date().toISOString().replace(/[-:.]/g, ""),
      snapshot: opened && shown?.id,
      before: { endpoint, installed, manifestsDigest, addons },
      outdated: opened && differ(opened.cluster, record),
      otherTrust: opened && opened.cluster.authorities?.cluster.cert !== record.authorities?.cluster.cert,
      rival: rival && { id: rival.id, revision: rival.revision },
      lost,
      stage: "decided",
    },
    findings: [
      ...passedOver,
      ...(shown ? [`The snapshot ${shown.id} has revision ${shown.revision}.`] : []),
      ...survivors.map(
        (server) => `${server} has ${revisionOf(server)}, and keeps a copy of it in place of any older copy.`,
      ),
    ],
    losses: [
      opened
        ? `${name} goes back to ${opened.takenAt}, and every later write is lost`
        : `${name} goes on from ${survivors.length > 1 ? "the freshest of " : ""}${survivors.join(", ")}, and every write that had not reached it is lost`,
      "The API is down meanwhile",
    ],
  };
}

/** `session` is of the record with the spec that the request gives. */
export async function previewRecovery(
  session: Session,
  snapshots: Snapshots,
  kind: "recover" | "restore",
  { lost: declared = [], snapshot }: RequestOf<"recover.plan">,
  call: Call,
): Promise<Preview<Recovering>> {
  const { record } = session;
  const observed = await observeAfterElection(session, call);
  // Not every driver can list a machine that it is not told of, but etcd knows its voters.
  const strangers = (record.stage === "proposed" ? unmanagedMembers(observed) : []).flatMap(({ name, votes }) =>
    votes ? [name] : [],
  );
  assertNoStrays(
    session,
    strangers.filter((name) => !declared.includes(name)),
  );
  const lost = declared.filter((name) => !strangers.includes(name)).map((name) => nodeNamed(record, name));
  assertAccountedFor(record, observed, lost);
  if (kind === "recover") assertQuorumLost(record, observed, lost);
  const { rebuild, findings, losses, content } = await choose(record, observed, snapshots, { lost, snapshot });

  const exists = (name: string): boolean => session.machines.has(name);
  const doomed = lost.filter((name) => exists(name) && !session.isRunning(name));
  const fate = record.borrowed ? "wiped if it answers again while the cluster file lists it" : "destroyed";
  const loss = [
    ...losses,
    ...doomed.map((name) => `${name} is ${fate}, with all the data there`),
    nodesLost(
      record,
      nodesToDestroy(record).filter((name) => exists(name) && !doomed.includes(name)),
    ),
    await editsLost(session, call),
    record.roll && `This also finishes ${unfinishedRollout(record).what}`,
  ];
  const untouched = record.stage === "proposed" && !record.nodes.some(({ name }) => exists(name));
  const renewed = nodesIn(record).filter(({ name, leaving }) => !exists(name) && !leaving);
  return {
    findings: [...findings, ...renewed.map(({ name }) => `${name} has no machine, and gets a new one.`)],
    losses: untouched ? [] : loss,
    steps: planRecovery(withRecovery(record, observed, rebuild), observed),
    partial: true,
    removes: [...new Set([...doomed, ...nodesBeingRemoved(record)])],
    intent: { rebuild },
    content: record.stage === "proposed" ? content : undefined,
  };
}
