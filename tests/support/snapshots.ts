import { generateX25519Identity, identityToRecipient } from "age-encryption";
import { readArchive } from "../../packages/core/src/snapshots/archive.ts";
import { unwrapKey } from "../../packages/core/src/snapshots/encryption.ts";
import { readContents } from "../../packages/core/src/snapshots/file.ts";
import { sha256Of } from "../../packages/sdk/src/internal.ts";

export async function newKey() {
  const identity = await generateX25519Identity();
  return { identity, recipient: await identityToRecipient(identity) };
}

/** Opens a snapshot's file as a restore would, and gives the checksum of its database. */
export async function databaseIn(path, secrets = {}) {
  const archive = await readArchive(path);
  const key = await unwrapKey(path, archive, new Map(Object.entries(secrets)));
  return sha256Of((await readContents(archive, key)).database());
}
