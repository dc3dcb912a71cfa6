// k3s's manifests folder may hold charts, for a controller that only k3s has.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Issue, Spec } from "@quorate/sdk/internal";

const filesAt = (path: string): string[] =>
  statSync(path, { throwIfNoEntry: false })?.isDirectory()
    ? readdirSync(path).flatMap((name) => (/\.(ya?ml|json)$/i.test(name) ? join(path, name) : []))
    : [path];

const textOf = (path: string): string =>
  statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, "utf8") : "";

export function* k3sCharts({ manifests = [] }: Spec): Generator<Issue> {
  for (const [index, entry] of manifests.entries()) {
    const found = typeof entry === "string" && filesAt(entry).find((path) => textOf(path).includes("helm.cattle.io/"));
    const message = `${found} holds a HelmChart or its config, which only k3s reads`;
    if (found) yield { path: ["manifests", index], message, hint: "Use `charts` in a converted file." };
  }
}
