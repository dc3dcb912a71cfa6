import { createReadStream } from "node:fs";
import { dirname } from "node:path";
import { decodeText, errnoOf, isMapping, messageOf, refusal } from "@quorate/sdk/internal";
import type { Counts } from "../foreign/k3d.ts";
import { type ParsedFile, parseClusterFile } from "./parse.ts";

const LARGEST_BYTES = 1_000_000;
const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
};

export interface ClusterFile extends ParsedFile {
  readonly name: string;
  /** What its relative paths start from. */
  readonly folder: string;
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

function toolOf(value: unknown): "kind" | "k3d" | undefined {
  const { apiVersion, kind } = isMapping(value) ? value : {};
  if (String(apiVersion).startsWith("k3d.io/") || kind === "Simple") return "k3d";
  return String(apiVersion).startsWith("kind.") || (kind === "Cluster" && !apiVersion) ? "kind" : undefined;
}

/** Quorate's, kind's or k3d's. `-` is standard input. */
export async function readClusterFile(
  path: string,
  env: NodeJS.ProcessEnv = process.env,
  counts: Counts = {},
): Promise<ClusterFile> {
  const name = path === "-" ? "<stdin>" : path;
  const parsed = parseClusterFile(name, decodeText(await readBounded(path, name), name), env);
  const piped = path === "-" || /^\/(dev|proc)\//.test(path);
  const tool = toolOf(parsed.value);
  const ours = tool ? (await import("../foreign/translate.ts")).translate(tool, name, parsed, counts) : parsed;
  return { ...ours, name, folder: piped ? "." : dirname(path) };
}
