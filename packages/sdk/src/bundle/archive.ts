import { createHash, randomUUID } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { mkdir, rename, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import tar from "tar-stream";

export type ArchiveEntry = { readonly name: string; readonly mode?: number } & (
  | { readonly content: string | Buffer }
  | { readonly source: string }
);

export async function fileSum(path: string, bits: 256 | 512): Promise<string> {
  const hash = createHash(`sha${bits}`);
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest("hex");
}

/** `write` fills a temporary file, which is renamed to `target` only once it is complete. */
export async function writeWhole(target: string, write: (draft: string) => Promise<void>): Promise<void> {
  const draft = `${target}.${randomUUID()}`;
  await mkdir(dirname(target), { recursive: true });
  try {
    await write(draft);
    await rename(draft, target);
  } finally {
    await rm(draft, { force: true });
  }
}

/** Writes a tar archive as a stream. The same entries always give the same bytes. */
export function writeArchive(target: string, entries: readonly ArchiveEntry[]): Promise<void> {
  return writeWhole(target, async (draft) => {
    const archive = tar.pack();
    const add = async (): Promise<void> => {
      for (const entry of entries) {
        const header = { name: entry.name, mode: entry.mode ?? 0o644, mtime: new Date(0) };
        if ("content" in entry) archive.entry(header, entry.content);
        else
          await pipeline(
            createReadStream(entry.source),
            archive.entry({ ...header, size: (await stat(entry.source)).size }),
          );
      }
      archive.finalize();
    };
    await Promise.all([pipeline(archive, createWriteStream(draft)), add()]);
  });
}
