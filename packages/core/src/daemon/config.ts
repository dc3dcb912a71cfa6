import { readFile } from "node:fs/promises";
import { decodeText, driverDefaultsSchema, failure, formatPath, homeFiles, ifAbsent } from "@quorate/sdk/internal";
import { parseDocument } from "yaml";
import { z } from "zod";

const configSchema = z.strictObject({
  version: z.literal(1, "this Quorate reads version 1").optional(),
  nats: z.strictObject({ server: z.string(), mirror: z.url() }).partial().nullish(),
  bundles: z.strictObject({ mirror: z.url(), registryMirror: z.url() }).partial().nullish(),
  defaults: driverDefaultsSchema.nullish(),
});

export type Config = z.output<typeof configSchema>;

export async function readConfig(home: string): Promise<Config> {
  const path = homeFiles(home).config;
  const bytes = await readFile(path).catch(ifAbsent);
  const document = parseDocument(bytes ? decodeText(bytes, path) : "");
  const parsed = document.errors.length === 0 ? configSchema.safeParse(document.toJS() ?? {}) : undefined;
  if (parsed?.success) return parsed.data;
  const faults = parsed?.error.issues.map((issue) =>
    [formatPath(issue.path), issue.message].filter(Boolean).join(": "),
  );
  const cause = faults?.join("; ") ?? document.errors[0]?.message.split(":\n")[0];
  throw failure("bad-config", `${path}: ${cause}`, "Correct the file, or remove it to get a new one.");
}
