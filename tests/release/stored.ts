// The files that the release wrote, for tests to read or to work on.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";

export const RELEASE = "bcfd888";
/** Where the files lay when they were written. */
export const ORIGIN = "/tmp/demo";
export const FOLDER = fileURLToPath(new URL(RELEASE, import.meta.url));
export const SNAPSHOTS = { encrypted: "20261230T055105Z-request-cfe9", plain: "20261230T054946Z-request-c53d" };

export const storedText = (path: string): string => readFileSync(join(FOLDER, path), "utf8");
export const storedJson = (path: string) => JSON.parse(storedText(path));

/** With the rights that the release gave them, which git does not keep. */
export function copyStored(from: string, to: string): void {
  const source = join(FOLDER, from);
  for (const entry of readdirSync(source, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const path = join(entry.parentPath, entry.name);
    const target = join(to, relative(source, path)).replace(/\.gz$/, "");
    const content = readFileSync(path);
    mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
    writeFileSync(target, path.endsWith(".gz") ? gunzipSync(content) : content, { mode: 0o600 });
  }
}
