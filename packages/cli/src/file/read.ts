import { dirname } from "node:path";
import { isMapping } from "@quorate/sdk/internal";
import type { Overrides } from "../compat/translation.ts";
import { type ParsedFile, parseClusterFile } from "./parse.ts";
import { readText } from "./text.ts";

export interface ClusterFile extends ParsedFile {
  readonly name: string;
  /** The base of the file's relative paths. */
  readonly folder: string;
}

function toolOf(value: unknown): "kind" | "k3d" | undefined {
  const { apiVersion, kind } = isMapping(value) ? value : {};
  if (String(apiVersion).startsWith("k3d.io/") || kind === "Simple") return "k3d";
  return String(apiVersion).startsWith("kind.") || (kind === "Cluster" && !apiVersion) ? "kind" : undefined;
}

/** Reads a cluster file, and translates it if it is kind's or k3d's. `-` is standard input. */
export async function readClusterFile(
  path: string,
  env: NodeJS.ProcessEnv = process.env,
  flags: Overrides = {},
): Promise<ClusterFile> {
  const name = path === "-" ? "<stdin>" : path;
  const parsed = parseClusterFile(name, await readText(path, name), env);
  const piped = path === "-" || /^\/(dev|proc)\//.test(path);
  const tool = toolOf(parsed.value);
  const ours = tool ? await (await import("../compat/translate.ts")).translate(tool, name, parsed, flags) : parsed;
  return { ...ours, name, folder: piped ? "." : dirname(path) };
}
