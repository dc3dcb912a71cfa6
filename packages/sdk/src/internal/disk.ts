// Atomic writes: neither a crash nor a full disk damages the existing file.
import { createHash, randomInt } from "node:crypto";
import { createWriteStream } from "node:fs";
import { chmod, chown, open, realpath, rename, rm, stat, statfs } from "node:fs/promises";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { errnoOf, failure, ifAbsent, type ProblemError } from "../problem.ts";

const MAKE_ROOM = "Free some space there, and try again.";
const FAULTS: Readonly<Record<string, readonly [code: string, cause: string, hint: string]>> = {
  ENOSPC: ["disk-full", "the disk is full", MAKE_ROOM],
  EDQUOT: ["disk-full", "the disk quota is used up", MAKE_ROOM],
  EROFS: ["unwritable-file", "the file system is read-only", "Mount it for writing, and try again."],
  EACCES: ["unwritable-file", "permission denied", "Check the folder's owner and mode."],
  ENOENT: ["unwritable-file", "its folder does not exist", "Make the folder, and try again."],
  EISDIR: ["unwritable-file", "it is a folder", "Move that away, or name a file."],
  EIO: ["unwritable-file", "the disk reports an I/O error", "See the kernel's log."],
};

/** For `.catch`: rethrows a file system error with its path, cause and remedy, and any other error unchanged. */
export const cannotWrite =
  (path: string) =>
  (error: unknown): never => {
    const fault = FAULTS[errnoOf(error) ?? ""];
    throw fault ? failure(fault[0], `Cannot write ${path}: ${fault[1]}`, fault[2]) : error;
  };

export const diskFull = (path: string, cause: string): ProblemError =>
  failure("disk-full", `Cannot write ${path}: ${cause}`, MAKE_ROOM);

export async function freeBytes(folder: string): Promise<number> {
  const { bavail, bsize } = await statfs(folder);
  return bavail * bsize;
}

/** Calls fsync on a file or a folder. */
export async function syncToDisk(path: string): Promise<void> {
  const handle = await open(path, "r");
  await handle.sync().finally(() => handle.close());
}

export async function sumOf(content: AsyncIterable<Uint8Array>, bits: 256 | 512): Promise<string> {
  const hash = createHash(`sha${bits}`);
  for await (const chunk of content) hash.update(chunk);
  return hash.digest("hex");
}

export const sha256Of = (content: AsyncIterable<Uint8Array>): Promise<string> => sumOf(content, 256);

/** Whether this is a temporary file that `writeDurably` left because its process was killed. */
export const isDraft = (name: string): boolean => /\.(json|tar)\.\d+$/.test(name);

interface WriteOptions {
  /** The default is 0600. */
  readonly mode?: number;
  /** Keeps an existing file's mode and, where permitted, its owner. For files that belong to the user. */
  readonly keepsRights?: boolean;
  /** Verifies the finished temporary file. If this throws, the target is not replaced. */
  check?(draft: string): Promise<unknown>;
}

/** Replaces the file atomically, and syncs it to disk. If `path` is a symbolic link, its target is replaced. */
export async function writeDurably(
  path: string,
  content: string | Uint8Array | AsyncIterable<Uint8Array>,
  { mode = 0o600, keepsRights, check }: WriteOptions = {},
): Promise<void> {
  const target = await realpath(path).catch(() => path);
  const draft = `${target}.${randomInt(2 ** 47)}`;
  const chunks = typeof content === "string" || content instanceof Uint8Array ? [content] : content;
  try {
    // A nearly full disk first reports only a short write. A stream writes the rest, and so gets the real error.
    await pipeline(chunks, createWriteStream(draft, { flags: "wx", mode }));
    await syncToDisk(draft);
    await check?.(draft);
    const old = keepsRights && (await stat(target).catch(ifAbsent));
    if (old) await chown(draft, old.uid, old.gid).catch(() => undefined);
    if (old) await chmod(draft, old.mode);
    await rename(draft, target);
    await syncToDisk(dirname(target));
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    cannotWrite(path)(error);
  }
}
