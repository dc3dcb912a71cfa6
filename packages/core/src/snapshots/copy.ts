// A snapshot that leaves the state folder: how it is encrypted, and its bytes.
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { notEncrypted, refusal, type Snapshot } from "@quorate/sdk/internal";
import { type Archive, packArchive } from "./archive.ts";
import { type EncryptionOptions, encrypt, methodsOf } from "./encryption.ts";

export interface Asked extends EncryptionOptions {
  /** The user wants it to leave in clear. */
  readonly plain?: boolean;
}

/** What to encrypt data with that is in clear. `own` are the recipients in the cluster's spec. */
export function encryptionToLeave(name: string, own: readonly string[], asked: Asked): EncryptionOptions {
  if (asked.plain && methodsOf(asked).length === 0) return {};
  const encryption = { recipients: [...new Set([...own, ...(asked.recipients ?? [])])], passphrase: asked.passphrase };
  if (methodsOf(encryption).length > 0) return encryption;
  throw notEncrypted(name, 'Send `recipients` or a passphrase, or "plain": true.');
}

/** The same for a stored snapshot. One that is encrypted leaves as it is, since the daemon cannot open it. */
export function encryptionOfCopy(stored: Snapshot, own: readonly string[], asked: Asked): EncryptionOptions {
  if (stored.encryption.length === 0) return encryptionToLeave(stored.cluster, own, asked);
  if (methodsOf(asked).length === 0) return {};
  throw refusal(
    "usage",
    `The snapshot ${stored.id} is encrypted already, and the daemon cannot add a key to it`,
    "Copy it as it is, with no recipient or passphrase, or take a new one.",
  );
}

/** The bytes of the verified archive at `path`, encrypted on the way if `encryption` has a key. */
export async function* copyOf(
  path: string,
  archive: Archive,
  encryption: EncryptionOptions,
): AsyncGenerator<Uint8Array> {
  if (methodsOf(encryption).length === 0) return yield* createReadStream(path);
  const { format: _format, version: _version, files: sizes, ...about } = archive.manifest;
  const read = async function* (name: string): AsyncGenerator<Uint8Array> {
    yield* archive.read(name);
  };
  const plain = Object.entries(sizes).map(([name, bytes]) => [name, { bytes, content: read(name) }] as const);
  try {
    yield* packArchive(about, (await encrypt(Object.fromEntries(plain), encryption)).files);
  } finally {
    // Encryption reads ahead in every file, so a copy that breaks off would leave the later ones open.
    await Promise.all(plain.map(([, { content }]) => content.return(undefined)));
  }
}

/** Passes the content through. `total` gives its size and checksum, once all of it has passed. */
export function measured(content: AsyncIterable<Uint8Array>): {
  content: AsyncIterable<Uint8Array>;
  total(): { bytes: number; sha256: string };
} {
  const hash = createHash("sha256");
  let bytes = 0;
  const passed = async function* (): AsyncGenerator<Uint8Array> {
    for await (const chunk of content) {
      hash.update(chunk);
      bytes += chunk.length;
      yield chunk;
    }
  };
  return { content: passed(), total: () => ({ bytes, sha256: hash.digest("hex") }) };
}
