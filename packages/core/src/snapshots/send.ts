// Streams a snapshot from etcd straight to a client, for when the daemon's disk has no room for it.
import { createHash } from "node:crypto";
import type { Writable } from "node:stream";
import { finished, pipeline } from "node:stream/promises";
import { failure, type SentSnapshot } from "@quorate/sdk/internal";
import { type NewSnapshot, packSnapshot, withEtcdSum } from "./file.ts";
import { newSnapshotId } from "./folder.ts";
import { InvalidSnapshot } from "./manifest.ts";

/** The snapshot cannot be read back afterwards, so etcd's checksum is verified while it streams. */
export async function sendSnapshot(
  taken: NewSnapshot,
  file: Writable,
): Promise<{ sha256: string; snapshot: SentSnapshot }> {
  const { record, database, encryption: options, takenAt, reason, revision } = taken;
  const content = withEtcdSum(database.content);
  const { archive } = await packSnapshot({ ...taken, database: { ...database, content } });
  const hash = createHash("sha256");
  let bytes = 0;
  const measured = async function* (): AsyncGenerator<Uint8Array> {
    for await (const chunk of archive) {
      hash.update(chunk);
      bytes += chunk.length;
      yield chunk;
    }
  };
  // On an error, `pipeline` would destroy the channel, and with it the stream that has to report that error.
  await pipeline(measured, file, { end: false }).catch((error: unknown) => {
    if (!(error instanceof InvalidSnapshot)) throw error;
    const hint = "Try again. If it fails again, check etcd's disk.";
    throw failure("snapshot-damaged", `The snapshot was not kept: ${error.message}`, hint);
  });
  await finished(file.end());
  const encryption = [
    ...(options.recipients?.length ? ["recipients"] : []),
    ...(options.passphrase ? ["passphrase"] : []),
  ];
  const about = { cluster: record.name, clusterId: record.id, takenAt, reason, revision };
  return {
    sha256: hash.digest("hex"),
    snapshot: { id: newSnapshotId(taken), ...about, bytes, encryption, uploaded: false },
  };
}
