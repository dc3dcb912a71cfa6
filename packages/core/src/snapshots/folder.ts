import { randomBytes } from "node:crypto";
import { createReadStream } from "node:fs";
import { mkdir, readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import {
  cannotWrite,
  diskFull,
  errnoOf,
  failure,
  fileFault,
  freeBytes,
  ifAbsent,
  isDraft,
  type Problem,
  ProblemError,
  problemOf,
  refusal,
  type Secrets,
  type Snapshot,
  sha256Of,
  syncToDisk,
  token,
  writeDurably,
} from "@quorate/sdk/internal";
import { type Archive, readArchive, readManifest } from "./archive.ts";
import { encryptionOf, unwrapKey } from "./encryption.ts";
import { type Contents, type NewSnapshot, readContents, writeSnapshot } from "./file.ts";
import { InvalidSnapshot, type SnapshotManifest } from "./manifest.ts";

const MIB = 2 ** 20;
/** Disk space that a snapshot leaves free, so that cluster records can still be written. */
const RESERVED_BYTES = 8 * MIB;
const UPLOADED = "uploaded-";

interface Upload {
  /** The file's name in error messages. */
  readonly source: string;
  readonly bytes: number;
  readonly sha256: string;
}

/** A file whose checksum is not known beforehand. `fingerprint` tells it from others, in hexadecimal. */
type Fetched = Omit<Upload, "sha256"> & { readonly fingerprint: string };

const idFor = (file: Upload | Fetched): string =>
  UPLOADED + ("sha256" in file ? file.sha256 : file.fingerprint).slice(0, 16);

export function aboutSnapshot(manifest: SnapshotManifest): Omit<Snapshot, "id" | "path" | "bytes" | "uploaded"> {
  const { format: _format, version: _version, files: _files, ...about } = manifest;
  return { ...about, encryption: encryptionOf(manifest) };
}

export function assertOfCluster(name: string, { cluster }: SnapshotManifest, source: string): void {
  if (cluster !== name)
    throw refusal(
      "other-cluster",
      `${source} is a snapshot of ${cluster}, whose name is in its data and its certificates`,
      `Restore it with \`quorate snapshot restore ${cluster}\`.`,
    );
}

export const newSnapshotId = ({ takenAt, reason }: NewSnapshot): string =>
  `${takenAt.replace(/[-:]|\.\d+/g, "")}-${reason}-${randomBytes(2).toString("hex")}`;

export const rethrowFor =
  (file: string) =>
  (error: unknown): never => {
    throw error instanceof InvalidSnapshot ? error.of(file) : error;
  };

/** The snapshots on the daemon's disk, each at `NAME/ID.tar`. There is no index, which could disagree with them. */
export class SnapshotFolder {
  /** Resolves once the partial files that a killed daemon left have been removed. */
  private readonly cleanedUp: Promise<unknown>;

  constructor(private readonly root: string) {
    this.cleanedUp = readdir(root, { recursive: true })
      .then((files) => Promise.all(files.filter(isDraft).map((file) => rm(join(root, file)))))
      .catch(() => undefined);
  }

  async names(): Promise<string[]> {
    const entries = (await readdir(this.root, { withFileTypes: true }).catch(ifAbsent)) ?? [];
    return entries.flatMap((entry) => (entry.isFile() ? [] : [entry.name])).sort();
  }

  /** Newest first. It reads only each file's manifest. */
  async list(name: string): Promise<{ snapshots: Snapshot[]; unreadable: Problem[] }> {
    const [snapshots, unreadable]: [Snapshot[], Problem[]] = [[], []];
    for (const file of (await readdir(join(this.root, name)).catch(ifAbsent)) ?? []) {
      const id = token.safeParse(file.match(/^(.+)\.tar$/)?.[1]).data;
      if (id === undefined) continue;
      await this.get(name, id).then(
        (snapshot) => snapshots.push(snapshot),
        (error: unknown) => {
          const cause = problemOf(error);
          const findings = [{ file: this.pathOf(name, id), message: cause.message }];
          if (cause.code !== "not-found") unreadable.push({ ...cause, findings });
        },
      );
    }
    return { snapshots: snapshots.sort((a, b) => b.takenAt.localeCompare(a.takenAt)), unreadable };
  }

  get(name: string, id: string): Promise<Snapshot> {
    return this.reading(name, id, async (path) => {
      const about = aboutSnapshot(await readManifest(path));
      return { id, ...about, path, bytes: (await stat(path)).size, uploaded: id.startsWith(UPLOADED) };
    });
  }

  /** Checks all that can be checked without a key. */
  verify(name: string, id: string): Promise<Archive> {
    return this.reading(name, id, readArchive);
  }

  open(name: string, id: string, secrets: Secrets): Promise<Contents & { manifest: SnapshotManifest }> {
    return this.reading(name, id, async (path) => {
      const archive = await readArchive(path);
      return { ...(await readContents(archive, await unwrapKey(id, archive, secrets))), manifest: archive.manifest };
    });
  }

  async add(snapshot: NewSnapshot): Promise<Snapshot> {
    const { record, database } = snapshot;
    const id = newSnapshotId(snapshot);
    const path = await this.makeRoom(record.name, id, database.bytes);
    await writeSnapshot(path, snapshot).catch((error: unknown) => {
      if (!(error instanceof InvalidSnapshot)) throw error;
      const hint = "Try again. If it fails again, check this disk and etcd's.";
      throw failure("snapshot-damaged", `${path} was not kept: when it was read back, ${error.message}`, hint);
    });
    return this.get(record.name, id);
  }

  /** The stored snapshot with the upload's size and checksum, if there is one. */
  async find(name: string, { bytes, sha256 }: Upload): Promise<Snapshot | undefined> {
    for (const snapshot of (await this.list(name)).snapshots)
      if (snapshot.bytes === bytes && (await sha256Of(createReadStream(snapshot.path))) === sha256) return snapshot;
  }

  /** What `receive` stored for this file, if that is there and sound. */
  received(name: string, file: Fetched): Promise<Snapshot | undefined> {
    return this.verify(name, idFor(file)).then(
      () => this.get(name, idFor(file)),
      () => undefined,
    );
  }

  async receive(name: string, upload: Upload | Fetched, content: AsyncIterable<Uint8Array>): Promise<Snapshot> {
    const { source, bytes } = upload;
    const id = idFor(upload);
    const path = await this.makeRoom(name, id, bytes);
    const changed = (): ProblemError =>
      refusal("bad-upload", `${source} did not arrive with the size and SHA-256 that were announced`, "Try again.");
    const announced = async function* (): AsyncGenerator<Uint8Array> {
      let received = 0;
      for await (const chunk of content) {
        received += chunk.length;
        if (received > bytes) throw changed();
        yield chunk;
      }
    };
    const check = async (draft: string): Promise<void> => {
      if ("sha256" in upload && (await sha256Of(createReadStream(draft))) !== upload.sha256) throw changed();
      const archive = await readArchive(draft);
      assertOfCluster(name, archive.manifest, source);
      if (encryptionOf(archive.manifest).length === 0) await readContents(archive, undefined);
    };
    await writeDurably(path, announced(), { check }).catch(rethrowFor(source));
    return this.get(name, id);
  }

  assertPresent(name: string, id: string): Promise<unknown> {
    return this.reading(name, id, (path) => stat(path));
  }

  remove(name: string, id: string): Promise<void> {
    return this.reading(name, id, (path) => rm(path));
  }

  private async makeRoom(name: string, id: string, bytes: number): Promise<string> {
    const [folder, path] = [join(this.root, name), this.pathOf(name, id)];
    await this.cleanedUp;
    if (await mkdir(folder, { recursive: true, mode: 0o700 }).catch(cannotWrite(path)))
      await Promise.all([this.root, join(this.root, "..")].map(syncToDisk));
    const [free, needed] = [(await freeBytes(folder)) / MIB, (bytes + RESERVED_BYTES) / MIB];
    if (free >= needed) return path;
    throw diskFull(path, `it needs ${Math.ceil(needed)} MiB, and the disk has ${Math.floor(free)} MiB free`);
  }

  private async reading<T>(name: string, id: string, read: (path: string) => Promise<T>): Promise<T> {
    const path = this.pathOf(name, id);
    const absent = refusal("not-found", `${name} has no snapshot ${id}`, `See \`quorate snapshot list ${name}\`.`);
    if (!token.safeParse(id).success) throw absent;
    return read(path).catch((error: unknown) => {
      if (errnoOf(error) === "ENOENT") throw absent;
      if (error instanceof ProblemError || error instanceof InvalidSnapshot) return rethrowFor(path)(error);
      throw refusal("snapshot-unreadable", `Cannot read ${path}: ${fileFault(error)}`, "Check the file and its disk.");
    });
  }

  private pathOf(name: string, id: string): string {
    return join(this.root, name, `${id}.tar`);
  }
}
