// A snapshot as a tar archive: the manifest, the files that it names, and their checksums as `sha256sum` writes them.
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { buffer, text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { errnoOf, sha256Of } from "@quorate/sdk/internal";
import tar from "tar-stream";
import { FORMAT, InvalidSnapshot, parseManifest, type SnapshotManifest } from "./manifest.ts";

const MANIFEST = "manifest.json";
const SUMS = "SHA256SUMS";
const BLOCK = 512;
const LARGEST_TEXT = 64 * 1024;
export const START_BYTES = BLOCK + LARGEST_TEXT;

export interface ArchiveFile {
  readonly bytes: number;
  readonly content: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

export const fileOf = (data: string | Uint8Array): ArchiveFile => ({
  bytes: Buffer.byteLength(data),
  content: [Buffer.from(data)],
});

/** An archive whose checksums have been verified. */
export interface Archive {
  readonly manifest: SnapshotManifest;
  read(file: string): AsyncIterable<Uint8Array>;
}

const blocksFor = (bytes: number): number => BLOCK + Math.ceil(bytes / BLOCK) * BLOCK;

/** The least size of a complete archive: the manifest, the files, the checksums and tar's end marker. */
const leastBytes = ({ files }: SnapshotManifest): number =>
  [1, ...Object.values(files), 1].reduce((sum, bytes) => sum + blocksFor(bytes), 2 * BLOCK);

export function packArchive(
  about: Omit<SnapshotManifest, "format" | "version" | "files">,
  files: Readonly<Record<string, ArchiveFile>>,
): AsyncIterable<Uint8Array> {
  const sizes = Object.fromEntries(Object.entries(files).map(([name, { bytes }]) => [name, bytes]));
  const manifest = fileOf(`${JSON.stringify({ ...FORMAT, ...about, files: sizes }, null, 2)}\n`);
  const archive = tar.pack();
  const header = { mode: 0o600, mtime: new Date(about.takenAt) };
  const add = async (): Promise<void> => {
    let sums = "";
    for (const [name, { bytes, content }] of Object.entries({ [MANIFEST]: manifest, ...files })) {
      const hash = createHash("sha256");
      const hashed = async function* (): AsyncGenerator<Uint8Array> {
        for await (const chunk of content) {
          hash.update(chunk);
          yield chunk;
        }
      };
      await pipeline(hashed, archive.entry({ ...header, name, size: bytes }));
      sums += `${hash.digest("hex")}  ${name}\n`;
    }
    archive.entry({ ...header, name: SUMS }, sums);
    archive.finalize();
  };
  return (async function* () {
    const added = add();
    added.catch((error: Error) => archive.destroy(error));
    yield* archive as AsyncIterable<Uint8Array>;
    await added;
  })();
}

const rangeOf = (path: string, start: number, bytes: number): AsyncIterable<Uint8Array> =>
  createReadStream(path, { start, end: start + Math.max(bytes, 1) - 1 });

function foreign(start: Buffer): InvalidSnapshot {
  const at = (offset: number, hex: string): boolean => start.toString("hex", offset, offset + hex.length / 2) === hex;
  // bbolt's magic number follows the header of its first page.
  if (at(16, "edda0ced"))
    return new InvalidSnapshot("foreign", "it is a bare etcd database, without the cluster's spec and keys");
  if (at(0, "1f8b")) return new InvalidSnapshot("foreign", "it is compressed, and must first be unpacked with gunzip");
  return new InvalidSnapshot("foreign", `it is not a tar archive that begins with ${MANIFEST}`);
}

/** Reads only the start of the file. */
export async function readManifest(path: string): Promise<SnapshotManifest> {
  const { size } = await stat(path);
  return manifestIn(await buffer(rangeOf(path, 0, START_BYTES)), size);
}

/** `start` is the first START_BYTES of an archive of `size` bytes. */
export function manifestIn(start: Buffer, size: number): SnapshotManifest {
  if (size === 0) throw new InvalidSnapshot("truncated", "it is empty");
  if (!`${MANIFEST}\0`.startsWith(start.toString("latin1", 0, MANIFEST.length + 1))) throw foreign(start);
  const bytes = Number.parseInt(start.toString("latin1", 124, 136), 8);
  if (size < BLOCK || (bytes <= LARGEST_TEXT && size < BLOCK + bytes))
    throw new InvalidSnapshot("truncated", `it has only ${size} bytes`);
  const manifest = parseManifest(start.toString("utf8", BLOCK, BLOCK + bytes));
  if (size < leastBytes(manifest))
    throw new InvalidSnapshot("truncated", `it has ${size} of ${leastBytes(manifest)} bytes`);
  return manifest;
}

/** Reads the whole file, and verifies its checksums. */
export async function readArchive(path: string): Promise<Archive> {
  const manifest = await readManifest(path);
  const found = new Map<string, { start: number; bytes: number; sum: string }>();
  const entries = tar.extract();
  const fed = pipeline(createReadStream(path), entries);
  const walk = async (): Promise<void> => {
    for await (const entry of entries) {
      const { header, offset } = entry as typeof entry & { offset: number };
      const sum = await sha256Of(entry as AsyncIterable<Uint8Array>);
      found.set(header.name, { start: offset + BLOCK, bytes: header.size ?? 0, sum });
    }
  };
  await Promise.all([fed, walk()]).catch((error: unknown) => {
    throw /^E[A-Z]+$/.test(errnoOf(error) ?? "") ? error : new InvalidSnapshot("damaged", "tar cannot read it");
  });

  const read = (file: string): AsyncIterable<Uint8Array> => {
    const entry = found.get(file);
    if (!entry) throw new InvalidSnapshot("damaged", `it lacks ${file}`);
    return rangeOf(path, entry.start, entry.bytes);
  };
  const sums = (found.get(SUMS)?.bytes ?? 0) > LARGEST_TEXT ? [] : (await text(read(SUMS))).split("\n");
  const named = [MANIFEST, ...Object.keys(manifest.files)];
  for (const file of named)
    if (!sums.includes(`${found.get(file)?.sum}  ${file}`))
      throw new InvalidSnapshot("damaged", `${file} does not match its checksum`);
  return { manifest, read };
}
