import { mkdir } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { bodyOf, failure, httpGet, messageOf, sha256, sumIn, withoutLogin, writeDurably } from "@quorate/sdk/internal";
import type { Program } from "./program.ts";

const WITHIN_MS = 5 * 60_000;
const PATIENCE_MS = 20_000;

async function extract(archive: Buffer, path: string): Promise<Buffer | undefined> {
  const entries = (await import("tar-stream")).default.extract();
  entries.end(gunzipSync(archive));
  for await (const entry of entries) {
    if (entry.header.name === path) return buffer(entry);
    entry.resume();
  }
}

/** Writes the program's release to `target`, if it has the checksum that is published with it. */
export async function downloadProgram(program: Program, target: string, mirror = program.releases): Promise<void> {
  const { name, files, settings, missing } = program;
  const hint = `Install a current ${name}, or set \`${settings.path}\` or \`${settings.mirror}\` in QUORATE_HOME/config.yaml.`;
  const urlOf = (path: string): string => `${mirror.replace(/\/$/, "")}/${path}`;
  const get = async (url: string): Promise<Buffer> => {
    try {
      return await bodyOf(url, await httpGet(url, AbortSignal.timeout(WITHIN_MS), { patienceMs: PATIENCE_MS }));
    } catch (error) {
      throw missing(`No usable ${name} is installed. ${messageOf(error)}`, hint);
    }
  };

  const file = basename(files.archive);
  const published = sumIn((await get(urlOf(files.sums))).toString(), file);
  if (!published) throw missing(`${withoutLogin(urlOf(files.sums))} does not list ${file}`, hint);

  const archive = await get(urlOf(files.archive));
  if (sha256(archive) !== published) {
    throw failure(
      "bad-checksum",
      `${file} has the SHA-256 ${sha256(archive)}, but the release publishes ${published}`,
      `It was not used. ${hint}`,
    );
  }
  const binary = await extract(archive, files.binary);
  if (!binary) throw missing(`The ${name} archive has no ${files.binary}`, hint);
  await mkdir(dirname(target), { recursive: true });
  await writeDurably(target, binary, { mode: 0o755 });
}
