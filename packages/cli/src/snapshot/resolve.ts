import { constants } from "node:fs";
import { access, readFile, stat } from "node:fs/promises";
import {
  type Client,
  decodeText,
  IDENTITY_SECRET,
  PASSPHRASE_SECRET,
  refusal,
  SNAPSHOT_WITHIN_MS,
  type Spec,
} from "@quorate/sdk/internal";
import { cannotRead } from "../file/text.ts";
import { type BucketFlags, bucketOf, isBucketUrl } from "./bucket.ts";

/** Extracts the private keys from an `age-keygen` file, as one line. Errors never quote the file. */
function identitiesIn(text: string, source: string): string {
  const keys = text.replace(/^\s*#.*$/gm, "").match(/\bAGE-SECRET-KEY-(PQ-)?1[0-9A-Z]+\b/g);
  if (keys) return keys.join(" ");
  const hint = /^(age-encryption\.org|-----BEGIN AGE)/.test(text)
    ? "Decrypt it with `age --decrypt` first."
    : "Give the file that `age-keygen` wrote. Its key begins with AGE-SECRET-KEY-1.";
  throw refusal("bad-identity", `${source} holds no age private key`, hint);
}

async function keysFor(identity: string | undefined): Promise<Record<string, string>> {
  const { [IDENTITY_SECRET]: inEnvironment, [PASSPHRASE_SECRET]: passphrase } = process.env;
  const identities = identity
    ? identitiesIn(decodeText(await readFile(identity).catch(cannotRead(identity)), identity), identity)
    : inEnvironment && identitiesIn(inEnvironment, IDENTITY_SECRET);
  return {
    ...(identities && { [IDENTITY_SECRET]: identities }),
    ...(passphrase && { [PASSPHRASE_SECRET]: passphrase }),
  };
}

async function idOf(client: Client, name: string, fileOrId: string): Promise<string> {
  const file = await stat(fileOrId).catch(() => undefined);
  if (file?.isFile()) {
    await access(fileOrId, constants.R_OK).catch(cannotRead(fileOrId));
    return (await client.uploadSnapshot(name, fileOrId)).id;
  }
  const { snapshots, unreadable } = await client.request("snapshot.list", { name });
  const listed = snapshots.find(({ id, path }) => id === fileOrId || path === fileOrId);
  if (listed) return listed.id;
  // Pass on the id of a damaged snapshot, so that the daemon reports what is wrong with it.
  if (unreadable.some(({ findings }) => findings?.[0]?.file?.endsWith(`/${fileOrId}.tar`))) return fileOrId;
  const hint = `See \`quorate snapshot list ${name}\`.`;
  throw refusal("not-found", `${fileOrId} is neither a regular file nor a snapshot of ${name}`, hint);
}

async function fetched(client: Client, name: string, url: string, flags: BucketFlags, spec?: Spec): Promise<string> {
  const source = await bucketOf(client, url, flags, spec);
  if (!/[^/]$/.test(source.key))
    throw refusal("usage", `${url} is not one snapshot`, `\`quorate snapshot list ${url}\` has the URL of each.`);
  return (await client.request("backup.fetch", { name, ...source }, SNAPSHOT_WITHIN_MS)).snapshot.id;
}

/**
 * Returns the snapshot's id, once the daemon has it from a file or a bucket. Also sends the daemon any key to decrypt
 * it. `spec` is a cluster file that may say how to reach the bucket.
 */
export async function resolveSnapshot(
  client: Client,
  name: string,
  fileOrId: string,
  flags: BucketFlags & { identity?: string },
  spec?: Spec,
): Promise<string> {
  const secrets = await keysFor(flags.identity);
  const id = await (isBucketUrl(fileOrId)
    ? fetched(client, name, fileOrId, flags, spec)
    : idOf(client, name, fileOrId));
  if (Object.keys(secrets).length > 0) await client.request("cluster.unlock", { name, secrets });
  return id;
}
