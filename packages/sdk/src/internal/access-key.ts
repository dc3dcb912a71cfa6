// An S3 access key, from a file of variables or one of AWS's own. No error quotes the file.
import { readFile, stat } from "node:fs/promises";
import { type AccessKey, accessKeySchema } from "../bus/backups.ts";
import { fileFault, refusal } from "../problem.ts";
import { decodeText } from "./text.ts";

const LARGEST_BYTES = 2 ** 20;
const FORM = "It needs the lines `AWS_ACCESS_KEY_ID=…` and `AWS_SECRET_ACCESS_KEY=…`, or AWS's own form of them.";

const SECTION = /^\[\s*(?:profile\s+)?(.*?)\s*\]/;
const SETTING = /^(?:export\s+|set\s+|\$env:)?(\w+)\s*[=:]\s*(?:"(.*?)";?|'(.*?)';?|(.*?))(?:\s+[#;].*)?$/i;

/** Libraries for .env and ini files end a value at any `#`, which neither a shell nor AWS does, and a key may have one. */
function profilesIn(text: string): Map<string, Record<string, string>> {
  const profiles = new Map<string, Record<string, string>>();
  let profile = "default";
  for (const line of text.split("\n").map((each) => each.trim())) {
    profile = line.match(SECTION)?.[1] ?? profile;
    const [, name, ...values] = line.match(SETTING) ?? [];
    if (name) profiles.set(profile, { ...profiles.get(profile), [name.toUpperCase()]: values.join("") });
  }
  return profiles;
}

/** `source` names where the variables are from. */
export function accessKeyIn(variables: Readonly<Record<string, string | undefined>>, source: string): AccessKey {
  const names = Object.keys(accessKeySchema.shape);
  const given = Object.fromEntries(names.map((name) => [name, variables[name]?.trim() || undefined]));
  const { data, error } = accessKeySchema.safeParse(given);
  if (data) return data;
  const name = String(error.issues[0]?.path[0]);
  const fault = given[name] ? `has an ${name} that is not valid: it ${error.issues[0]?.message}` : `has no ${name}`;
  throw refusal("bad-access-key", `${source} ${fault}`, FORM);
}

async function contentOf(path: string): Promise<Buffer> {
  try {
    if ((await stat(path)).size > LARGEST_BYTES) throw new Error("it is too large to be a file of credentials");
    return await readFile(path);
  } catch (error) {
    throw refusal("unreadable-file", `Cannot read ${path}: ${fileFault(error)}`, `Put the bucket's key there. ${FORM}`);
  }
}

/** Without `profile`, it takes the file's only one, or else its default. */
export async function readAccessKey(path: string, profile?: string): Promise<AccessKey> {
  const profiles = profilesIn(decodeText(await contentOf(path), path));
  const [only = "default"] = profiles.size === 1 ? profiles.keys() : [];
  // A file of variables has no profiles, whichever one the shell names.
  const name = profiles.size <= 1 && only === "default" ? only : (profile ?? only);
  if (profiles.has(name) || profiles.size === 0) return accessKeyIn(profiles.get(name) ?? {}, path);
  const fault = profile ? `has no profile [${name}]` : `has ${profiles.size} profiles, and none is [${name}]`;
  throw refusal("bad-access-key", `${path} ${fault}`, `Name the one to use [${name}], or put it in a file of its own.`);
}
