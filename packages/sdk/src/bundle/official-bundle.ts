// The folder of official bundles that have been downloaded.
import { existsSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Call } from "../driver.ts";
import { sha256 } from "../machine/files.ts";
import { ifAbsent, messageOf } from "../problem.ts";
import { downloadContents, type Mirrors } from "./download.ts";
import { readBundleManifest } from "./manifest.ts";
import { recipeOf, type WantedBundle } from "./official.ts";
import { manifestOf, packBundle } from "./pack.ts";

/** The newest bundle in the folder that can serve, whatever it was made from. */
async function earlierBundle({ kubernetes, arch, vip }: WantedBundle, folder: string): Promise<string | undefined> {
  const usable = [];
  for (const name of (await readdir(folder).catch(ifAbsent)) ?? []) {
    if (!name.startsWith(`${kubernetes}-${arch}`) || !name.endsWith(".tar")) continue;
    const path = join(folder, name);
    const manifest = await readBundleManifest(path).catch(() => undefined);
    if (manifest?.files.some((file) => !vip || file.path.includes("keepalived")))
      usable.push({ path, madeAt: (await stat(path)).mtimeMs });
  }
  return usable.sort((a, b) => b.madeAt - a.madeAt)[0]?.path;
}

/** The bundle's path in `folder`. It is made once, and again when Quorate has come to choose other parts. */
export async function officialBundle(
  wanted: WantedBundle,
  folder: string,
  mirrors: Mirrors,
  call: Call,
): Promise<string> {
  const { kubernetes, arch } = wanted;
  const path = join(folder, `${kubernetes}-${arch}-${sha256(recipeOf(wanted)).slice(0, 8)}.tar`);
  if (existsSync(path)) return path;
  try {
    const contents = await downloadContents(wanted, { ...mirrors, cache: join(folder, "cache") }, call);
    await packBundle(contents, await manifestOf(contents, kubernetes, arch), path);
    return path;
  } catch (error) {
    call.signal.throwIfAborted();
    // A cluster must still be able to replace a node where the sources are out of reach.
    const earlier = await earlierBundle(wanted, folder);
    if (!earlier) throw error;
    call.progress(`using the earlier ${earlier}. ${messageOf(error)}`);
    return earlier;
  }
}
