import { createHash } from "node:crypto";
import { buffer } from "node:stream/consumers";
import installScript from "./install-files.sh";
import type { Invocation } from "./run.ts";

export interface MachineFile {
  readonly path: string;
  readonly content: string | Buffer;
  readonly mode: number;
}

export const sha256 = (content: string | Uint8Array): string => createHash("sha256").update(content).digest("hex");

/** A tar archive of the files, owned by root, with paths relative to `/`. */
export async function archiveOf(files: readonly MachineFile[]): Promise<Buffer> {
  const archive = (await import("tar-stream")).default.pack();
  for (const { path, content, mode } of files) archive.entry({ name: path.slice(1), mode }, content);
  archive.finalize();
  return buffer(archive);
}

/**
 * Builds the command that installs files on a machine. Each is renamed into place once all checksums have matched.
 * `next` then runs in the same command with no input, which saves a round trip.
 */
export async function installFiles(
  files: readonly MachineFile[],
  next?: Omit<Invocation, "input">,
): Promise<Invocation> {
  const sums = files.flatMap((file) => [sha256(file.content), file.path]);
  return {
    purpose: next?.purpose ?? "Writing files",
    argv: ["bash", "-c", installScript, "install-files", ...sums, "--", ...(next?.argv ?? [])],
    input: await archiveOf(files.map((file) => ({ ...file, path: `${file.path}.quorate-new` }))),
  };
}
