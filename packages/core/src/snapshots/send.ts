// Streams a snapshot to a client.
import type { Writable } from "node:stream";
import { finished, pipeline } from "node:stream/promises";
import { failure, type SentSnapshot } from "@quorate/sdk/internal";
import { measured } from "./copy.ts";
import { methodsOf } from "./encryption.ts";
import { type NewSnapshot, packSnapshot, withEtcdSum } from "./file.ts";
import { newSnapshotId } from "./folder.ts";
import { InvalidSnapshot } from "./manifest.ts";

export async function sendArchive(
  archive: AsyncIterable<Uint8Array>,
  file: Writable,
): Promise<{ bytes: number; sha256: string }> {
  const { content, total } = measured(archive);
  // On an error, `pipeline` would destroy the channel, and with it the stream that has to report that error.
  await pipeline(content, file, { end: false });
  await finished(file.end());
  return total();
}

/**
 * Straight from etcd, for when the daemon's disk has no room. The snapshot cannot be read back afterwards, so etcd's
 * checksum is verified while it streams.
 */
export async function sendSnapshot(
  taken: NewSnapshot,
  file: Writable,
): Promise<{ sha256: string; snapshot: SentSnapshot }> {
  const { record, database, encryption, takenAt, reason, revision } = taken;
  const content = withEtcdSum(database.content);
  const { archive } = await packSnapshot({ ...taken, database: { ...database, content } });
  const { bytes, sha256 } = await sendArchive(archive, file).catch((error: unknown) => {
    if (!(error instanceof InvalidSnapshot)) throw error;
    const hint = "Try again. If it fails again, check etcd's disk.";
    throw failure("snapshot-damaged", `The snapshot was not kept: ${error.message}`, hint);
  });
  const about = { cluster: record.name, clusterId: record.id, takenAt, reason, revision };
  return {
    sha256,
    snapshot: { id: newSnapshotId(taken), ...about, bytes, encryption: methodsOf(encryption), uploaded: false },
  };
}
