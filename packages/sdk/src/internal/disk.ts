// Writing so that neither a crash nor a full disk harms what was there.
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

/** For `.catch`: a fault of the disk gets its path, cause and fix, and any other stays as it is. */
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

/** A file's content, or the names in a folder. */
export async function syncToDisk(path: string): Promise<void> {
  const handle = await open(path, "r");
  await handle.sync().finally(() => handle.close());
}

export async function sha256Of(content: AsyncIterable<Uint8Array>): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of content) hash.update(chunk);
  return hash.digest("hex");
}

/** What `writeDurably` leaves when its process is killed. */
export const isDraft = (name: string): boolean => /\.(json|tar)\.\d+$/.test(name);

interface WriteOptions {
  /** The default is 0600. */
  readonly mode?: number;
  /** For a file of the user's: if it exists, it keeps its mode and, where that is allowed, its owner. */
  readonly keepsRights?: boolean;
  /** Throws to keep the finished draft from taking the file's place. */
  check?(draft: string): Promise<unknown>;
}

/** The file is replaced whole and on the disk, or not at all. A symbolic link to it stays one. */
export async function writeDurably(
  path: string,
  content: string | Uint8Array | AsyncIterable<Uint8Array>,
  { mode = 0o600, keepsRights, check }: WriteOptions = {},
): Promise<void> {
  const target = await realpath(path).catch(() => path);
  const draft = `${target}.${randomInt(2 ** 47)}`;
  const chunks = typeof content === "string" || content instanceof Uint8Array ? [content] : content;
  try {
    // A stream goes on after a short write, which is all that the first write to a nearly full disk reports.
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
