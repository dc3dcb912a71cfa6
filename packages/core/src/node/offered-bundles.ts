// The bundles that a user offers for an upgrade, and whether one is whole.
import { createReadStream } from "node:fs";
import { readdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { meetsVersion, refusal, sha256Of } from "@quorate/sdk/internal";
import semver from "semver";
import tar from "tar-stream";
import { type Bundle, readBundle } from "./bundles.ts";

export interface Offered {
  /** The files that the user has named. */
  readonly named: readonly Bundle[];
  /** Those in the named folders, and then those beside the named files. */
  readonly found: readonly Bundle[];
}

/** Undefined if it is no folder that can be read. Other archives may lie there too, and are passed over. */
async function bundlesIn(folder: string): Promise<Bundle[] | undefined> {
  const names = await readdir(folder).catch(() => undefined);
  const archives = names?.filter((name) => name.endsWith(".tar")).sort();
  return archives && (await Promise.all(archives.map((name) => readBundle(join(folder, name)).catch(() => [])))).flat();
}

/** Each path is a bundle, or a folder of them. */
export async function readOffered(paths: readonly string[]): Promise<Offered> {
  const inFolders = await Promise.all(paths.map(bundlesIn));
  const files = paths.filter((_, index) => !inFolders[index]);
  const beside = await Promise.all([...new Set(files.map(dirname))].map(bundlesIn));
  return {
    named: await Promise.all(files.map(readBundle)),
    found: [...inFolders, ...beside].flatMap((bundles) => bundles ?? []),
  };
}

/** The bundle of this version, or of this minor's newest patch. One that is named comes before one that is found. */
export function chooseBundle({ named, found }: Offered, version: string, arch?: string): Bundle | undefined {
  const newestOf = (bundles: readonly Bundle[]): Bundle | undefined =>
    bundles
      .filter(({ manifest: { kubernetes } }) => semver.valid(kubernetes) && meetsVersion(kubernetes, version))
      .filter(({ manifest }) => manifest.arch === (arch ?? manifest.arch))
      .sort((a, b) => semver.rcompare(a.manifest.kubernetes, b.manifest.kubernetes))[0];
  return newestOf(named) ?? newestOf(found);
}

/** An archive is named for its image, as in `images/registry.k8s.io_etcd_3.6.5-0.tar`. */
export const etcdTagsIn = ({ manifest }: Bundle): string[] =>
  manifest.files.flatMap(({ path }) => path.match(/^images\/.*etcd\D*(\d+\.\d+\.\d+.*?)(\.tar.*)?$/)?.[1] ?? []);

/** Reads the whole bundle, and refuses one that lacks a file of its manifest, or has it with another checksum. */
export async function assertWhole({ path, manifest }: Bundle, signal: AbortSignal): Promise<void> {
  const [entries, sums] = [tar.extract(), new Map<string, string>()];
  const read = async (): Promise<void> => {
    for await (const entry of entries) sums.set(entry.header.name, await sha256Of(entry as AsyncIterable<Uint8Array>));
  };
  await Promise.allSettled([pipeline(createReadStream(path), entries, { signal }), read()]);
  signal.throwIfAborted();
  const damaged = manifest.files.find((file) => sums.get(file.path) !== file.sha256);
  if (damaged)
    throw refusal("bad-bundle", `${path} is damaged: its ${damaged.path} is not whole`, "Copy it or make it again.");
}
