// Helm's error, fit to be shown: a template or the API server may have quoted a value in it.
import { type ChartSpec, clipped, messageOf } from "@quorate/sdk/internal";
import { parseAllDocuments } from "yaml";
import { MASK, secretsInValues } from "../cluster/masks.ts";

const LONGEST_CAUSE = 1500;

/** Helm has accepted the file, so what this parser objects to is passed over. */
function valuesIn(text: string): unknown[] {
  return parseAllDocuments(text, { uniqueKeys: false, merge: true, logLevel: "silent" }).map((document) => {
    try {
      return document.toJS({ maxAliasCount: 10_000 });
    } catch {
      return text.split(/: |\n/).map((part) => part.trim());
    }
  });
}

/** As it is, as Go quotes it, in base64, and line by line. */
const spellings = (secret: string): string[] => [
  secret,
  JSON.stringify(secret).slice(1, -1),
  Buffer.from(secret).toString("base64"),
  ...secret.split("\n").filter((line) => line.trim().length >= 8),
];

export function causeOf(error: unknown, chart?: ChartSpec, valuesFiles: readonly string[] = []): string {
  const secrets = [chart?.values, ...valuesFiles.flatMap(valuesIn)].flatMap(secretsInValues).flatMap(spellings);
  const cause = secrets
    .sort((a, b) => b.length - a.length)
    .reduce((text, secret) => text.replaceAll(secret, MASK), messageOf(error))
    // A signed URL has its secret in the query.
    .replace(/(https?:\/\/[^\s"?]+)\?[^\s"]+/g, "$1")
    .replace(/:?\s*\n\s*/g, (gap) => (gap.startsWith(":") ? ": " : "; "));
  return clipped(cause, LONGEST_CAUSE);
}
