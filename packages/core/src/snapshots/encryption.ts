// Each encrypted snapshot has its own age key, stored in it once for the recipients and once for the passphrase. So
// either can open the same file, and the daemon can verify what it wrote without any of the user's secrets.
import { buffer } from "node:stream/consumers";
import { ReadableStream } from "node:stream/web";
import {
  IDENTITY_SECRET,
  needsCredentials,
  PASSPHRASE_SECRET,
  type ProblemError,
  refusal,
  type Secrets,
} from "@quorate/sdk/internal";
import { Decrypter, Encrypter, generateX25519Identity, identityToRecipient } from "age-encryption";
import { type Archive, type ArchiveFile, fileOf } from "./archive.ts";
import { InvalidSnapshot, type SnapshotManifest } from "./manifest.ts";

const KEY_FILES = { recipients: "key-recipients.age", passphrase: "key-passphrase.age" } as const;
const LARGEST_KEY_FILE = 64 * 1024;

export interface EncryptionOptions {
  readonly recipients?: readonly string[];
  readonly passphrase?: string;
}

export const encryptionOf = ({ files }: SnapshotManifest): (keyof EncryptionOptions)[] =>
  (["recipients", "passphrase"] as const).filter((method) => KEY_FILES[method] in files);

export const methodsOf = ({ recipients = [], passphrase }: EncryptionOptions): (keyof EncryptionOptions)[] => [
  ...(recipients.length > 0 ? (["recipients"] as const) : []),
  ...(passphrase === undefined ? [] : (["passphrase"] as const)),
];

const webStream = (content: ArchiveFile["content"]) =>
  ReadableStream.from(content) as globalThis.ReadableStream<Uint8Array>;

function encrypterTo(recipients: readonly string[]): Encrypter {
  const encrypter = new Encrypter();
  for (const recipient of recipients) {
    try {
      encrypter.addRecipient(recipient);
    } catch {
      const hint = "Copy it again from `age-keygen -y KEY_FILE`.";
      throw refusal("bad-recipient", `${recipient} is not an age public key: its checksum is wrong`, hint);
    }
  }
  return encrypter;
}

/** Returns the files to archive, and the snapshot's own key if they are encrypted. */
export async function encrypt(
  plain: Readonly<Record<string, ArchiveFile>>,
  { recipients = [], passphrase }: EncryptionOptions,
): Promise<{ files: Record<string, ArchiveFile>; key?: string }> {
  if (recipients.length === 0 && passphrase === undefined) return { files: plain };
  const key = await generateX25519Identity();
  const files: Record<string, ArchiveFile> = {};
  if (recipients.length > 0) files[KEY_FILES.recipients] = fileOf(await encrypterTo(recipients).encrypt(`${key}\n`));
  if (passphrase !== undefined) {
    const encrypter = new Encrypter();
    encrypter.setPassphrase(passphrase);
    files[KEY_FILES.passphrase] = fileOf(await encrypter.encrypt(`${key}\n`));
  }
  for (const [name, { bytes, content }] of Object.entries(plain)) {
    const encrypted = await encrypterTo([await identityToRecipient(key)]).encrypt(webStream(content));
    files[`${name}.age`] = { bytes: encrypted.size(bytes), content: encrypted };
  }
  return { files, key };
}

function needsKey(id: string, methods: readonly (keyof EncryptionOptions)[], tried: boolean): ProblemError {
  const ways = {
    recipients: `give its age private key with \`--identity FILE\` or in ${IDENTITY_SECRET}`,
    passphrase: `set ${PASSPHRASE_SECRET}`,
  };
  return needsCredentials(
    `The snapshot ${id} is encrypted${tried ? ", and what was given does not open it" : ""}`,
    `To open it, ${methods.map((method) => ways[method]).join(", or ")}.`,
    [
      methods.includes("passphrase")
        ? { secret: PASSPHRASE_SECRET, prompt: "The snapshot's passphrase:" }
        : { secret: IDENTITY_SECRET, prompt: "The age private key (AGE-SECRET-KEY-1...):" },
    ],
  );
}

/** The snapshot's own key, or `undefined` if it is not encrypted. */
export async function unwrapKey(
  id: string,
  { manifest, read }: Archive,
  secrets: Secrets,
): Promise<string | undefined> {
  const methods = encryptionOf(manifest);
  if (methods.length === 0) return undefined;
  const candidates = {
    recipients: secrets.get(IDENTITY_SECRET)?.split(/\s+/) ?? [],
    passphrase: [secrets.get(PASSPHRASE_SECRET) ?? []].flat(),
  };
  for (const method of methods) {
    const wrapped = await buffer(bounded(read(KEY_FILES[method]), LARGEST_KEY_FILE));
    for (const secret of candidates[method]) {
      try {
        const decrypter = new Decrypter();
        if (method === "passphrase") decrypter.addPassphrase(secret);
        else decrypter.addIdentity(secret);
        return (await decrypter.decrypt(wrapped, "text")).trim();
      } catch {
        // The library's message may quote a mistyped key.
      }
    }
  }
  const tried = methods.some((method) => candidates[method].length > 0);
  throw needsKey(id, methods, tried);
}

/** Limits the size of a file that is read into memory. */
export async function* bounded(content: AsyncIterable<Uint8Array>, mostBytes: number): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  for await (const chunk of content) {
    bytes += chunk.length;
    if (bytes > mostBytes)
      throw new InvalidSnapshot("damaged", `a file that should be small has over ${mostBytes} bytes`);
    yield chunk;
  }
}

/** Reads one file of the archive, decrypted with `key` if there is one. */
export async function* plainFile(archive: Archive, name: string, key: string | undefined): AsyncGenerator<Uint8Array> {
  if (key === undefined) return yield* archive.read(name);
  const encrypted = archive.read(`${name}.age`)[Symbol.asyncIterator]();
  try {
    const decrypter = new Decrypter();
    decrypter.addIdentity(key);
    yield* await decrypter.decrypt(webStream({ [Symbol.asyncIterator]: () => encrypted }));
  } catch {
    throw new InvalidSnapshot("damaged", `${name}.age cannot be decrypted`);
  } finally {
    await encrypted.return?.();
  }
}
