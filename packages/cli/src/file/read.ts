import { createReadStream } from "node:fs";
import { homedir } from "node:os";
import { dirname, resolve } from "node:path";
import { decodeText, errnoOf, isMapping, messageOf, refusal } from "@quorate/sdk";
import { type ParsedFile, parseClusterFile } from "./parse.ts";

const LARGEST_BYTES = 1_000_000;
const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
};

export interface ClusterFile extends ParsedFile {
  readonly name: string;
}

/** Stops at the limit, so that a pipe with no end is refused as quickly as a large file. */
async function readBounded(path: string, name: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
      size += chunk.length;
      if (size > LARGEST_BYTES) break;
      chunks.push(chunk);
    }
  } catch (error) {
    throw refusal("unreadable-file", `Cannot read ${name}: ${CAUSES[errnoOf(error) ?? ""] ?? messageOf(error)}`);
  }
  if (size > LARGEST_BYTES)
    throw refusal(
      "file-too-large",
      `${name} is over the limit of 1 MB for a cluster file`,
      "Keep long content in `manifests` and `files`.",
    );
  return Buffer.concat(chunks);
}

/** The daemon has another folder, so it takes absolute paths only. */
function withAbsolutePaths(spec: unknown, folder: string): unknown {
  if (!isMapping(spec)) return spec;
  const absolute = (path: unknown): unknown =>
    typeof path === "string" && path !== "" ? resolve(folder, path.replace(/^~(?=\/)/, homedir)) : path;
  const within = (value: unknown, key: string): unknown =>
    isMapping(value) && key in value ? { ...value, [key]: absolute(value[key]) } : value;
  const { manifests, files, driver } = spec;
  return {
    ...spec,
    ...(Array.isArray(manifests) && { manifests: manifests.map(absolute) }),
    ...(Array.isArray(files) && { files: files.map((file) => within(file, "source")) }),
    ...(isMapping(driver) && { driver: within(driver, "certPath") }),
  };
}

/** `-` is standard input. */
export async function readClusterFile(path: string, env: NodeJS.ProcessEnv = process.env): Promise<ClusterFile> {
  const name = path === "-" ? "<stdin>" : path;
  const parsed = parseClusterFile(name, decodeText(await readBounded(path, name), name), env);
  const piped = path === "-" || /^\/(dev|proc)\//.test(path);
  return { ...parsed, name, value: withAbsolutePaths(parsed.value, piped ? "." : dirname(path)) };
}
