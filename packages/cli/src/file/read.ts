import { createReadStream } from "node:fs";
import { homedir } from "node:os";
import { dirname, resolve } from "node:path";
import {
  DEFAULT_DRIVER,
  type DriverSchemas,
  decodeText,
  dotted,
  driverNameIn,
  errnoOf,
  isMapping,
  type KnownKey,
  knownKeys,
  messageOf,
  refusal,
  specJsonSchema,
} from "@quorate/sdk/internal";
import { DRIVERS } from "../drivers.ts";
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

const isLocalPath = (schema: KnownKey["schema"]): boolean => schema.localPath === true;

/** The keys that name a file on this machine, with `[]` for a list's items. */
const localPaths = (drivers: readonly DriverSchemas[]): string[][] =>
  [...knownKeys(specJsonSchema(...drivers))].flatMap(({ parent, key, schema }) => {
    const path = dotted(parent, key).replaceAll("[]", ".[]").split(".");
    return [
      ...(isLocalPath(schema) ? [path] : []),
      ...(isMapping(schema.items) && isLocalPath(schema.items) ? [[...path, "[]"]] : []),
    ];
  });

/** The daemon has another folder, so it takes absolute paths only. */
function withAbsolutePaths(spec: unknown, folder: string): unknown {
  const change = (value: unknown, [key, ...rest]: readonly string[]): unknown => {
    if (key === undefined)
      return typeof value === "string" && value !== "" ? resolve(folder, value.replace(/^~(?=\/)/, homedir)) : value;
    if (key === "[]") return Array.isArray(value) ? value.map((item) => change(item, rest)) : value;
    return isMapping(value) && key in value ? { ...value, [key]: change(value[key], rest) } : value;
  };
  const driver = DRIVERS.filter(({ name }) => name === (driverNameIn(spec) ?? DEFAULT_DRIVER));
  return localPaths(driver.length > 0 ? driver : DRIVERS).reduce(change, spec);
}

/** `-` is standard input. */
export async function readClusterFile(path: string, env: NodeJS.ProcessEnv = process.env): Promise<ClusterFile> {
  const name = path === "-" ? "<stdin>" : path;
  const parsed = parseClusterFile(name, decodeText(await readBounded(path, name), name), env);
  const piped = path === "-" || /^\/(dev|proc)\//.test(path);
  return { ...parsed, name, value: withAbsolutePaths(parsed.value, piped ? "." : dirname(path)) };
}
