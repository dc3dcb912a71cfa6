// Translates a kind or k3d file to a cluster file. Errors name the line and the key that the user wrote.
import { type Finding, formatPath, type Issue, invalidSpec, issuesIn, z } from "@quorate/sdk/internal";
import type { ParsedFile } from "../file/parse.ts";
import { DEFAULT_NAME } from "../flags.ts";
import { withoutNulls } from "./fields.ts";
import { fromK3d } from "./k3d.ts";
import { migrated } from "./k3d-versions.ts";
import { fromKind } from "./kind.ts";
import { kindSchema } from "./kind-schema.ts";
import { checkMirrors } from "./mirrors.ts";
import { type Overrides, type Path, Translation } from "./translation.ts";

export async function translate(
  tool: "kind" | "k3d",
  name: string,
  file: ParsedFile,
  flags: Overrides,
): Promise<ParsedFile> {
  let written = (path: Path): Path => path;
  const located = (issues: readonly Issue[]): Finding[] => {
    const all = issues.map(({ path, atKey, message, hint }) => ({
      ...file.placeOf(written(path), atKey),
      path: formatPath(written(path)),
      message,
      hint,
    }));
    // Drop duplicates: a cluster-wide patch reports the same error for each node.
    return [...new Map(all.map((finding) => [JSON.stringify(finding), finding])).values()];
  };
  const read = <Schema extends z.ZodType>(schema: Schema): z.output<Schema> => {
    const { data, error } = schema.safeParse(withoutNulls(file.value), { reportInput: true });
    if (!error) return data;
    const issues = issuesIn(error, z.toJSONSchema(schema, { io: "input", unrepresentable: "any" }));
    throw invalidSpec(name, [...file.findings, ...located(issues)]);
  };
  const to = new Translation({ apiVersion: "quorate/v1", name: DEFAULT_NAME });
  if (tool === "kind") fromKind(read(kindSchema), to, flags);
  else {
    const newest = migrated(file.value, read);
    written = newest.written;
    await fromK3d(newest.file, to, flags);
  }
  checkMirrors(to);
  return {
    value: to.spec,
    findings: [...file.findings, ...located(to.faults)],
    notes: located(to.notes),
    keepsContext: to.keepsContext,
    impliesAddons: tool === "k3d",
    placeOf(path) {
      const from = to.originOf(path);
      const origin = from && written(from);
      const [theirs, ours] = [formatPath(origin ?? path), formatPath(path)];
      return { ...file.placeOf(origin ?? []), path: theirs === ours ? ours : `${theirs} (here ${ours})` };
    },
  };
}
