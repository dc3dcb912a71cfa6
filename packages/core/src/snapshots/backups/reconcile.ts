// Gives a destination a checked copy of each of a cluster's snapshots, and removes its expired ones.
import { failure, problemOf, type Snapshot, sha256Of } from "@quorate/sdk/internal";
import type { ClusterRecord } from "../../cluster/record.ts";
import { copyOf, encryptionOfCopy, measured } from "../copy.ts";
import type { SnapshotFolder } from "../folder.ts";
import { expired } from "../retention.ts";
import type { Destination } from "./destination.ts";
import { ownFolder } from "./places.ts";

/** Beside each copy, and written once that has been read back. So a copy without one is made again. */
const SUM = ".sha256";
const SNAPSHOT_ID = /^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)Z-(\w+)-[\da-f]{4}$/;

export interface Reconciliation {
  readonly record: ClusterRecord;
  readonly files: SnapshotFolder;
  readonly to: Destination;
  /** Called for each copy that has been read back. */
  copied(location: string): void;
}

/** An uploaded snapshot came from outside the state folder, so it is there already. */
export const ownSnapshots = async (files: SnapshotFolder, { name, id }: ClusterRecord): Promise<Snapshot[]> =>
  (await files.list(name)).snapshots.filter(({ clusterId, uploaded }) => clusterId === id && !uploaded);

/** Newest first, and then the copies that were never read back, which must not push out one that was. */
function ranked(checked: ReadonlyMap<string, boolean>, clusterId: string) {
  const copies = [...checked].flatMap(([id, isChecked]) => {
    const reason = id.match(SNAPSHOT_ID)?.at(-1);
    const takenAt = id.replace(SNAPSHOT_ID, "$1-$2-$3T$4:$5:$6Z");
    return reason ? [{ id, clusterId, reason, takenAt, uploaded: false, isChecked }] : [];
  });
  return copies.sort((a, b) => +b.isChecked - +a.isChecked || b.takenAt.localeCompare(a.takenAt));
}

async function copy(snapshot: Snapshot, { record, files, to, copied }: Reconciliation, signal: AbortSignal) {
  const { id, path } = snapshot;
  const key = `${ownFolder(record)}${id}.tar`;
  const encryption = encryptionOfCopy(snapshot, record.spec.snapshots?.recipients ?? [], {});
  const { content, total } = measured(copyOf(path, await files.verify(record.name, id), encryption));
  await to.write(key, content, signal);
  const { sha256 } = total();
  if ((await sha256Of(to.read(key, signal))) !== sha256) {
    await to.remove(key, signal);
    const cause = "when it was read back, it differed from what was written";
    throw failure("backup-damaged", `${to.locate(key)} was not kept: ${cause}`, "Check that storage, and any proxy.");
  }
  await to.write(key + SUM, [Buffer.from(`${sha256}  ${id}.tar\n`)], signal);
  copied(to.locate(key));
}

export async function reconcile(work: Reconciliation, signal: AbortSignal): Promise<void> {
  const { record, files, to } = work;
  const folder = ownFolder(record);
  const names = new Set((await to.list(folder, signal)).map(({ key }) => key.slice(folder.length)));
  const checked = new Map(
    [...names].flatMap((name) => (name.endsWith(".tar") ? [[name.slice(0, -4), names.has(name + SUM)] as const] : [])),
  );
  const local = await ownSnapshots(files, record);
  const lacking = local.filter(({ id }) => !checked.get(id));
  // An access key may lack the right to list unfinished uploads, which is no reason to make no copy.
  if (lacking.length > 0) await to.sweep(folder, signal).catch(() => undefined);

  let unsound: unknown;
  for (const snapshot of lacking) {
    try {
      await copy(snapshot, work, signal);
      checked.set(snapshot.id, true);
    } catch (error) {
      const pruned = !(await ownSnapshots(files, record)).some(({ id }) => id === snapshot.id);
      if (pruned) continue;
      const { code, message } = problemOf(error);
      if (!code.startsWith("snapshot-")) throw error;
      // One damaged snapshot must not hold up the others.
      const hint = `Remove it with \`quorate snapshot remove ${record.name} ${snapshot.id}\`.`;
      unsound ??= failure("snapshot-damaged", message, hint);
    }
  }

  for (const { id } of expired(ranked(checked, record.id), record, Date.now())) {
    // While the daemon has it, it would only be copied again.
    if (local.some((snapshot) => snapshot.id === id)) continue;
    for (const name of [`${id}.tar${SUM}`, `${id}.tar`]) await to.remove(folder + name, signal);
  }
  if (unsound) throw unsound;
}
