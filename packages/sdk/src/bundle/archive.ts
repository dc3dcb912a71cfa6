import { createReadStream } from "node:fs";
import { mkdir, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import tar from "tar-stream";
import { sumOf, writeDurably } from "../internal/disk.ts";
import { ProblemError, problemOf } from "../problem.ts";

export type ArchiveEntry = { readonly name: string; readonly mode?: number } & (
  | { readonly content: string | Buffer }
  | { readonly source: string }
);

export const fileSum = (path: string, bits: 256 | 512): Promise<string> => sumOf(createReadStream(path), bits);

async function* tarOf(entries: readonly ArchiveEntry[]): AsyncGenerator<Uint8Array> {
  const archive = tar.pack();
  const add = async (): Promise<void> => {
    for (const entry of entries) {
      const header = { name: entry.name, mode: entry.mode ?? 0o644, mtime: new Date(0) };
      if ("content" in entry) archive.entry(header, entry.content);
      else {
        const { size } = await stat(entry.source);
        await pipeline(createReadStream(entry.source), archive.entry({ ...header, size }));
      }
    }
    archive.finalize();
  };
  // Wrapped, so that an unreadable source is not reported as a failure to write the archive.
  add().catch((error: unknown) => archive.destroy(new ProblemError(problemOf(error))));
  yield* archive as AsyncIterable<Uint8Array>;
}

/** Writes a tar archive as a stream. The same entries always give the same bytes. */
export async function writeArchive(target: string, entries: readonly ArchiveEntry[]): Promise<void> {
  await mkdir(dirname(target), { recursive: true });
  await writeDurably(target, tarOf(entries), { mode: 0o666 });
}
