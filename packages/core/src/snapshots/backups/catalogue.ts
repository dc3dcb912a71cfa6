// Finds snapshots in a destination, and brings one back, with no record of their cluster.
import { basename } from "node:path";
import { buffer } from "node:stream/consumers";
import { type Problem, problemOf, refusal, type Snapshot, sha256 } from "@quorate/sdk/internal";
import pLimit from "p-limit";
import { manifestIn, START_BYTES } from "../archive.ts";
import { aboutSnapshot, assertOfCluster, rethrowFor, type SnapshotFolder } from "../folder.ts";
import { InvalidSnapshot } from "../manifest.ts";
import type { Destination, StoredFile } from "./destination.ts";

const READ_AT_ONCE = 8;

/** S3 refuses a range of an empty object. */
const startOf = async (from: Destination, { key, bytes }: StoredFile, signal: AbortSignal): Promise<Buffer> =>
  bytes === 0 ? Buffer.alloc(0) : buffer(from.read(key, signal, START_BYTES));

/** Newest first. It reads only each file's manifest, and passes over archives of other kinds. */
export async function listBackups(
  from: Destination,
  signal: AbortSignal,
): Promise<{ snapshots: Snapshot[]; unreadable: Problem[] }> {
  const [snapshots, unreadable]: [Snapshot[], Problem[]] = [[], []];
  const archives = (await from.list("", signal)).filter(({ key }) => key.endsWith(".tar"));
  await pLimit(READ_AT_ONCE).map(archives, async (file) => {
    const [{ key, bytes }, path] = [file, from.locate(file.key)];
    try {
      const manifest = manifestIn(await startOf(from, file, signal), bytes);
      snapshots.push({ id: basename(key, ".tar"), ...aboutSnapshot(manifest), path, bytes, uploaded: false });
    } catch (error) {
      if (error instanceof InvalidSnapshot) {
        if (error.kind !== "foreign") unreadable.push(error.of(path).problem);
        return;
      }
      // Retention may have removed it since it was listed, or it may be in cold storage.
      signal.throwIfAborted();
      if (problemOf(error).retryable) throw error;
      unreadable.push(problemOf(error));
    }
  });
  return { snapshots: snapshots.sort((a, b) => b.takenAt.localeCompare(a.takenAt)), unreadable };
}

/** Stores the object as an uploaded snapshot of `name`, unless an earlier fetch has, as one for a dry run does. */
export async function fetchBackup(
  from: Destination,
  key: string,
  { name, files }: { name: string; files: SnapshotFolder },
  signal: AbortSignal,
): Promise<Snapshot> {
  const source = from.locate(key);
  const file = (await from.list(key, signal)).find((each) => each.key === key && !key.endsWith("/"));
  const hint = `\`quorate snapshot list ${from.locate("")}\` has the URL of each snapshot.`;
  if (!file) throw refusal("not-found", `There is no object ${source}`, hint);
  const start = await startOf(from, file, signal);
  const manifest = await Promise.resolve()
    .then(() => manifestIn(start, file.bytes))
    .catch(rethrowFor(source));
  assertOfCluster(name, manifest, source);
  // The start has the manifest and the wrapped key, so it tells one snapshot from another.
  const arrival = { source, bytes: file.bytes, fingerprint: sha256(start) };
  return (await files.received(name, arrival)) ?? files.receive(name, arrival, from.read(key, signal));
}
