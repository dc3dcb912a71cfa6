// Decides whether a recovery starts from a snapshot, and from which.
import { problemOf, refusal, type Snapshot } from "@quorate/sdk/internal";
import type { ClusterRecord } from "../../cluster/record.ts";
import type { OpenSnapshot, Snapshots } from "../../snapshots/snapshots.ts";

interface Choice {
  /** `undefined` if the recovery uses a surviving member's data. */
  readonly opened?: OpenSnapshot;
  /** The opened snapshot, or else `newer`. */
  readonly shown?: Snapshot;
  /** A snapshot that may be newer than the surviving members' data. That is checked once they have stopped. */
  readonly newer?: Snapshot;
  readonly passedOver: readonly string[];
}

/** The cluster's snapshots, newest first. Of those from before a restore, only the restored one counts. */
function servedBy({ id, restored }: ClusterRecord, all: readonly Snapshot[]): Snapshot[] {
  const own = all.filter(({ clusterId }) => clusterId === id).sort((a, b) => b.revision - a.revision);
  return own.filter((each) => !restored || each.revision >= restored.revision || each.id === restored.snapshot);
}

async function openOwn(snapshots: Snapshots, { id, name }: ClusterRecord, snapshot: string): Promise<OpenSnapshot> {
  const opened = await snapshots.open(name, snapshot);
  if (opened.cluster.id === id) return opened;
  throw refusal(
    "other-cluster",
    `The snapshot is of another cluster than ${name}: ${opened.cluster.name}, with the id ${opened.cluster.id} and keys of its own`,
    `To have that one back, run \`quorate snapshot restore ${opened.cluster.name}\` while no cluster has its name.`,
  );
}

/** `revisions` has one entry for each surviving member: `undefined` if its revision cannot be read yet. */
export async function chooseSnapshot(
  snapshots: Snapshots,
  record: ClusterRecord,
  asked: string | undefined,
  revisions: readonly (number | undefined)[],
): Promise<Choice> {
  const { name } = record;
  const listed = await snapshots.files.list(name);
  if (asked !== undefined) {
    const opened = await openOwn(snapshots, record, asked);
    return { opened, shown: await snapshots.files.get(name, asked), passedOver: [] };
  }
  const passedOver = listed.unreadable.map(({ message }) => `Passed over: ${message}.`);
  for (const snapshot of servedBy(record, listed.snapshots)) {
    if (!revisions.every((revision) => revision !== undefined && revision < snapshot.revision))
      return { shown: snapshot, newer: snapshot, passedOver };
    if (snapshot.reason === "restore" && !record.restored && revisions.length === 0)
      throw refusal(
        "no-survivor",
        `The newest snapshot of ${name}, ${snapshot.id}, was taken as a restore or a recovery began, and may hold data that was then discarded`,
        `Choose one from \`quorate snapshot list ${name}\`, and add --snapshot ID.`,
      );
    try {
      return { opened: await openOwn(snapshots, record, snapshot.id), shown: snapshot, passedOver };
    } catch (error) {
      const { code, message } = problemOf(error);
      if (code !== "snapshot-damaged" && code !== "snapshot-truncated") throw error;
      passedOver.push(`Passed over: ${message}.`);
    }
  }
  if (revisions.length > 0) return { passedOver };
  const none = `No server of ${name} has data left, and the daemon has no sound snapshot of the data that it last served.`;
  throw refusal(
    "no-survivor",
    [none, ...passedOver].join(" "),
    `See \`quorate snapshot list ${name}\`, and add --snapshot ID. If you have one elsewhere, add --snapshot FILE.`,
  );
}
