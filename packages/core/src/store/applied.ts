// A copy of the user's files as last applied. Only `create`, `apply` and `scale` read the originals.
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { ifAbsent, readDocument, refusal, sha256, writeDocument, z } from "@quorate/sdk/internal";
import type { Content } from "../cluster/content.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { validatedOnly } from "./record-schema.ts";

const file = z.object({ path: z.string(), mode: z.number(), content: z.string() });

export const appliedSchema = z.object({
  manifests: z.array(z.looseObject({ apiVersion: z.string(), kind: z.string(), name: z.string(), text: z.string() })),
  files: z.object({ server: z.array(file), agent: z.array(file) }),
  charts: z
    .array(
      z.object({
        name: z.string(),
        origin: z.string().optional(),
        title: z.string(),
        archive: z.string(),
        files: z.record(z.string(), z.string()),
        valuesFiles: z.array(z.string()).readonly(),
      }),
    )
    .readonly()
    .optional(),
  registries: z.array(validatedOnly<Content["registries"][number]>(z.looseObject({ host: z.string() }))),
});

/** `Content` as JSON, with each file in base64. */
export type Applied = z.output<typeof appliedSchema>;

export function toApplied({ manifests, files, registries, charts }: Content): Applied {
  const encoded = (role: keyof Content["files"]): Applied["files"]["server"] =>
    files[role].map(({ path, mode, content }) => ({ path, mode, content: Buffer.from(content).toString("base64") }));
  return {
    manifests: manifests.map((each) => ({ ...each })),
    files: { server: encoded("server"), agent: encoded("agent") },
    registries: [...registries],
    ...(charts && { charts }),
  };
}

export function fromApplied({ manifests, files, registries, charts }: Applied): Content {
  const decoded = (role: keyof Content["files"]): Content["files"]["server"] =>
    files[role].map((each) => ({ ...each, content: Buffer.from(each.content, "base64") }));
  return { manifests, files: { server: decoded("server"), agent: decoded("agent") }, registries, charts };
}

export const NO_CONTENT: Content = { manifests: [], files: { server: [], agent: [] }, registries: [] };

export const appliedDigest = (content: Content): string => sha256(JSON.stringify(toApplied(content)));

/** Stores each version as `NAME/DIGEST.json`, before a record refers to it. Empty content needs no file. */
export class AppliedStore {
  constructor(private readonly root: string) {}

  /** Returns `undefined` if no copy was ever stored, as for an adopted cluster before its first `apply`. */
  async read({ name, applied }: Pick<ClusterRecord, "name" | "applied">): Promise<Content | undefined> {
    if (applied === undefined) return undefined;
    if (applied === appliedDigest(NO_CONTENT)) return NO_CONTENT;
    const [path, hint] = [this.pathOf(name, applied), `Run \`quorate apply ${name}\`, which reads your files again.`];
    const found = await readDocument(path, appliedSchema, { hint });
    if (!found) throw refusal("state-unreadable", `Cannot read ${path}: there is no such file`, hint);
    return fromApplied(found);
  }

  async write(name: string, content: Content): Promise<void> {
    const digest = appliedDigest(content);
    if (digest !== appliedDigest(NO_CONTENT)) await writeDocument(this.pathOf(name, digest), toApplied(content));
  }

  /** Removes the versions that the record does not name. */
  async prune({ name, applied, roll: rollout }: ClusterRecord): Promise<void> {
    const kept = [applied, rollout?.before?.content?.applied].map((digest) => `${digest}.json`);
    for (const entry of (await readdir(join(this.root, name)).catch(ifAbsent)) ?? [])
      if (!kept.includes(entry)) await rm(join(this.root, name, entry), { force: true });
  }

  remove(name: string): Promise<void> {
    return rm(join(this.root, name), { recursive: true, force: true });
  }

  private pathOf(name: string, digest: string): string {
    // Sanitise the digest: a record may come from an untrusted snapshot.
    return join(this.root, name, `${digest.replace(/\W/g, "")}.json`);
  }
}
