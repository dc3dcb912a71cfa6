import { createReadStream } from "node:fs";
import { decodeText, fileFault, refusal } from "@quorate/sdk/internal";

const LARGEST_BYTES = 1_000_000;

export const cannotRead =
  (path: string) =>
  (error: unknown): never => {
    throw refusal("unreadable-file", `Cannot read ${path}: ${fileFault(error)}`);
  };

/** `-` is standard input. It stops at the limit, so that a pipe with no end is refused as quickly as a large file. */
export async function readText(path: string, name: string): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
      size += chunk.length;
      if (size > LARGEST_BYTES) break;
      chunks.push(chunk);
    }
  } catch (error) {
    cannotRead(name)(error);
  }
  if (size > LARGEST_BYTES)
    throw refusal(
      "file-too-large",
      `${name} is over the limit of 1 MB for a cluster file`,
      "Keep long content in `manifests` and `files`.",
    );
  return decodeText(Buffer.concat(chunks), name);
}
