import { createReadStream } from "node:fs";
import { mkdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import tar from "tar-stream";
import type { Call } from "../driver.ts";
import { writeDurably } from "../internal/disk.ts";
import { cannotFetch, httpGet, sumIn } from "../internal/http.ts";
import { Cache } from "./cache.ts";
import { type Architecture, BINARIES, BUNDLE_PATH } from "./manifest.ts";
import { officialDownloads, officialImages } from "./official.ts";
import type { Contents } from "./pack.ts";
import { pullImage } from "./registry.ts";

export interface BundleSources {
  readonly cache: string;
  /** Serves each file at `MIRROR/HOST/PATH`. */
  readonly mirror?: string;
  /** Serves every image, under the repository name that it has upstream. */
  readonly registryMirror?: string;
}

async function unpack(archive: string, into: string): Promise<[string, string][]> {
  const files: [string, string][] = [];
  await mkdir(`${archive}.files`, { recursive: true });
  const entries = tar.extract();
  const fed = pipeline(createReadStream(archive), createGunzip(), entries).catch((error: Error) =>
    entries.destroy(error),
  );
  for await (const entry of entries) {
    const name = basename(entry.header.name);
    const wanted = into === "bin/" ? BINARIES.includes(name) : ((entry.header.mode ?? 0) & 0o100) !== 0;
    if (entry.header.type !== "file" || !wanted || !BUNDLE_PATH.test(into + name)) {
      entry.resume();
      continue;
    }
    const target = join(`${archive}.files`, name);
    await writeDurably(target, entry as AsyncIterable<Uint8Array>, { mode: 0o666 });
    files.push([into + name, target]);
  }
  await fed;
  return files;
}

/** Downloads an official bundle's parts into the cache, and verifies each against its published checksum. */
export async function downloadContents(
  kubernetes: string,
  arch: Architecture,
  sources: BundleSources,
  call: Call,
): Promise<Contents> {
  const images = officialImages(kubernetes);
  const cache = new Cache(sources.cache, call);
  const mirrored = (url: string): string =>
    sources.mirror ? `${sources.mirror.replace(/\/$/, "")}/${url.slice("https://".length)}` : url;
  const files: [string, string][] = [];

  for (const { url, sums, into } of officialDownloads(kubernetes, arch)) {
    call.progress(`getting ${basename(url)}`);
    const response = await httpGet(mirrored(sums), call.signal);
    const sum = response.ok && sumIn(await response.text(), basename(url));
    if (!sum)
      throw cannotFetch(mirrored(sums), response.ok ? `it has no sum for ${basename(url)}` : `HTTP ${response.status}`);
    const path = await cache.fetch(mirrored(url), sum);
    files.push(...(into.endsWith("/") ? await unpack(path, into) : [[into, path] as [string, string]]));
  }
  for (const image of images) {
    const [name = ""] = image.split("@");
    call.progress(`getting ${name}`);
    files.push([
      `images/${basename(name).replace(":", "_")}.tar`,
      await pullImage({ image, arch, mirror: sources.registryMirror }, cache, call.signal),
    ]);
  }
  return new Map(files);
}
