import { createReadStream } from "node:fs";
import { mkdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import tar from "tar-stream";
import type { Call } from "../driver.ts";
import { writeDurably } from "../internal/disk.ts";
import { bodyOf, cannotFetch, httpGet, sumIn } from "../internal/http.ts";
import { Cache } from "./cache.ts";
import { kubeadmImages } from "./kubeadm-images.ts";
import { BINARIES, BUNDLE_PATH } from "./manifest.ts";
import { imagesToPull, officialDownloads, type WantedBundle } from "./official.ts";
import type { Contents } from "./pack.ts";
import { pullImage } from "./registry.ts";

export interface Mirrors {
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
  wanted: WantedBundle,
  sources: Mirrors & { readonly cache: string },
  call: Call,
): Promise<Contents> {
  const { signal, progress } = call;
  const cache = new Cache(sources.cache, call);
  const mirrored = (url: string): string =>
    sources.mirror ? `${sources.mirror.replace(/\/$/, "")}/${url.slice("https://".length)}` : url;
  const read = async (url: string): Promise<string> =>
    String(await bodyOf(mirrored(url), await httpGet(mirrored(url), signal, { progress })));
  const files = new Map<string, string>();

  for (const { url, sums, into } of officialDownloads(wanted)) {
    progress(`getting ${basename(url)}`);
    const sum = sumIn(await read(sums), basename(url));
    if (!sum) throw cannotFetch(mirrored(sums), `it has no sum for ${basename(url)}`);
    const path = await cache.fetch(mirrored(url), sum);
    for (const [name, source] of into.endsWith("/") ? await unpack(path, into) : [[into, path] as const])
      files.set(name, source);
  }
  const listed = await kubeadmImages(wanted, files.get("bin/kubeadm") ?? "", read, call);
  for (const image of imagesToPull(wanted, listed)) {
    const [name = ""] = image.split("@");
    progress(`getting ${name}`);
    const archive = await pullImage({ image, arch: wanted.arch, mirror: sources.registryMirror }, cache, call);
    files.set(`images/${name.replace(/[/:]/g, "_")}.tar`, archive);
  }
  return files;
}
