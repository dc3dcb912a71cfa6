import { createReadStream, type Stats } from "node:fs";
import { mkdir, readdir, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import {
  abortable,
  cannotWrite,
  errnoOf,
  failure,
  fileFault,
  ifAbsent,
  syncToDisk,
  within,
  writeDurably,
} from "@quorate/sdk/internal";
import type { Destination, StoredFile } from "./destination.ts";

/** What `writeDurably` leaves of a copy or its checksum when it is killed. */
const DRAFT = /\.tar(\.sha256)?\.\d+$/;

const ANSWER_WITHIN_MS = 20_000;

/** A call to a hung mount holds one of the process's few threads, so those who come later share the first call. */
const asked = new Map<string, Promise<Stats>>();

function statOfMount(root: string, parent: AbortSignal): Promise<Stats> {
  const answer = asked.get(root) ?? stat(root).finally(() => asked.delete(root));
  asked.set(root, answer);
  return within(ANSWER_WITHIN_MS, parent, (signal) => abortable(answer, signal));
}

export class MountedFolder implements Destination {
  /** `localDisks` are paths on the file systems where an empty mount point would be. */
  constructor(
    private readonly root: string,
    private readonly localDisks: readonly string[] = [],
  ) {}

  locate(key: string): string {
    return join(this.root, key);
  }

  async list(folder: string, signal: AbortSignal): Promise<StoredFile[]> {
    await this.assertMounted(folder, signal);
    return this.filesIn(folder, signal).catch(this.unavailable);
  }

  async *read(key: string, signal: AbortSignal, firstBytes = Number.POSITIVE_INFINITY): AsyncGenerator<Uint8Array> {
    try {
      yield* createReadStream(this.locate(key), { signal, end: firstBytes - 1 });
    } catch (error) {
      signal.throwIfAborted();
      throw failure("backup-unreachable", `Cannot read ${this.locate(key)}: ${fileFault(error)}`, "Check the mount.");
    }
  }

  async write(key: string, content: AsyncIterable<Uint8Array> | Iterable<Uint8Array>, signal: AbortSignal) {
    await this.assertMounted(key, signal);
    let parent = this.root;
    // One level at a time, since a recursive `mkdir` would also make a root that has just been unmounted.
    for (const part of dirname(key).split("/")) {
      parent = join(parent, part);
      await mkdir(parent, { mode: 0o700 }).then(
        () => syncToDisk(dirname(parent)),
        (error: unknown) => errnoOf(error) === "EEXIST" || cannotWrite(parent)(error),
      );
    }
    await writeDurably(this.locate(key), Readable.from(content, { signal }));
  }

  remove(key: string): Promise<void> {
    return rm(this.locate(key), { force: true }).catch(cannotWrite(this.locate(key)));
  }

  async sweep(folder: string, signal: AbortSignal): Promise<void> {
    for (const { key } of await this.list(folder, signal)) if (DRAFT.test(key)) await this.remove(key);
  }

  /** A mount point with nothing mounted is an ordinary folder. So on a local disk, the user makes the key's first part. */
  async assertMounted(key: string, signal: AbortSignal): Promise<void> {
    const root = await statOfMount(this.root, signal).catch(this.unavailable);
    if (!root.isDirectory()) this.unavailable(new Error("it is not a folder"));
    const first = this.locate(key.split("/")[0] ?? "");
    const local = await Promise.all(this.localDisks.map((path) => stat(path)));
    if (!local.some(({ dev }) => dev === root.dev) || (await stat(first).catch(() => undefined))) return;
    throw failure(
      "not-mounted",
      `Nothing is mounted at ${this.root}: it is on the daemon's own disk, and a copy there would be lost with it`,
      `Mount it. If it is meant to be on that disk, make the folder ${first}.`,
    );
  }

  private async filesIn(folder: string, signal: AbortSignal): Promise<StoredFile[]> {
    const files: StoredFile[] = [];
    for (const entry of (await readdir(this.locate(folder), { withFileTypes: true }).catch(ifAbsent)) ?? []) {
      signal.throwIfAborted();
      const key = folder + entry.name;
      // Only root may look into a file system's lost+found, and a NAS has its own snapshots in a hidden folder.
      if (/^(\.|lost\+found$)/.test(entry.name)) continue;
      if (entry.isDirectory()) files.push(...(await this.filesIn(`${key}/`, signal)));
      const found = entry.isFile() && (await stat(this.locate(key)).catch(ifAbsent));
      if (found) files.push({ key, bytes: found.size });
    }
    return files;
  }

  private readonly unavailable = (error: unknown): never => {
    const path = (error as NodeJS.ErrnoException).path ?? this.root;
    const hint = "Check the path on the daemon's machine, and that it is mounted. Quorate does not make it.";
    throw failure("backup-unreachable", `Cannot use the folder ${path}: ${fileFault(error)}`, hint);
  };
}
