// The small state files in QUORATE_HOME. Each is JSON with a `version`, and is written atomically.
import { mkdir, readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { z } from "zod";
import { parseJson } from "../json.ts";
import { fileFault, ifAbsent, refusal } from "../problem.ts";
import { cannotWrite, writeDurably } from "./disk.ts";

const VERSION = 1;

/** Names the first wrong field, and never its value, which may be a secret. */
export function faultIn(schema: z.ZodType, json: unknown): string | undefined {
  if (json === undefined) return "it is not JSON";
  const [issue] = schema.safeParse(json).error?.issues ?? [];
  if (!issue) return undefined;
  return issue.path.length > 0 ? `\`${z.core.toDotPath(issue.path)}\` is missing or wrong` : "it is not a JSON object";
}

export const versionOf = (json: unknown): number =>
  z.object({ version: z.number() }).safeParse(json).data?.version ?? 0;

/** `undefined` if there is no such file. */
export async function readDocument<Schema extends z.ZodType>(
  path: string,
  schema: Schema,
  { version = VERSION, hint = "Put a backup in its place, or move it away." } = {},
): Promise<z.output<Schema> | undefined> {
  const unreadable = (cause: string): Error => refusal("state-unreadable", `Cannot read ${path}: ${cause}`, hint);
  const text = await readFile(path, "utf8")
    .catch(ifAbsent)
    .catch((error: unknown) => Promise.reject(unreadable(fileFault(error))));
  if (text === undefined) return undefined;
  if (text === "") throw unreadable("it is empty");
  const json = parseJson(text);
  if (versionOf(json) > version)
    throw refusal(
      "state-too-new",
      `${path} has format ${versionOf(json)}, and this Quorate reads up to ${version}`,
      "Use the newer Quorate that wrote it.",
    );
  const fault = faultIn(z.object({ version: z.literal(version) }), json) ?? faultIn(schema, json);
  if (fault) throw unreadable(fault);
  return schema.parse(json);
}

export async function writeDocument(path: string, content: object): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 }).catch(cannotWrite(path));
  await writeDurably(path, `${JSON.stringify({ version: VERSION, ...content }, null, 2)}\n`);
}
