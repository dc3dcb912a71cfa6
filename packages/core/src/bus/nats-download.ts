import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { bodyOf, failure, httpGet, messageOf, sha256, sumIn, withoutLogin, writeDurably } from "@quorate/sdk/internal";

/** The release that the tests run. The file names below follow its .goreleaser.yml. */
export const NATS_VERSION = "v2.15.3";
const RELEASES = "https://github.com/nats-io/nats-server/releases/download";
const ARCHITECTURES: Readonly<Record<string, string>> = { x64: "amd64", ia32: "386", ppc64: "ppc64le", arm: "arm7" };
const WITHIN_MS = 5 * 60_000;
const PATIENCE_MS = 20_000;
const HINT = "Install a current nats-server, or set `nats.server` or `nats.mirror` in QUORATE_HOME/config.yaml.";

export const releaseName = (): string =>
  `nats-server-${NATS_VERSION}-${process.platform}-${ARCHITECTURES[process.arch] ?? process.arch}`;

async function get(url: string): Promise<Buffer> {
  try {
    return await bodyOf(url, await httpGet(url, AbortSignal.timeout(WITHIN_MS), { patienceMs: PATIENCE_MS }));
  } catch (error) {
    throw failure("no-nats-server", `No usable nats-server is installed. ${messageOf(error)}`, HINT);
  }
}

async function extract(archive: Buffer, path: string): Promise<Buffer> {
  const entries = (await import("tar-stream")).default.extract();
  entries.end(gunzipSync(archive));
  for await (const entry of entries) {
    if (entry.header.name === path) return buffer(entry);
    entry.resume();
  }
  throw failure("no-nats-server", `The nats-server archive has no ${path}`, HINT);
}

export async function downloadNatsServer(target: string, mirror: string = RELEASES): Promise<void> {
  const release = `${mirror.replace(/\/$/, "")}/${NATS_VERSION}`;
  const file = `${releaseName()}.tar.gz`;
  const sums = (await get(`${release}/SHA256SUMS`)).toString();
  const published = sumIn(sums, file);
  if (!published) throw failure("no-nats-server", `${withoutLogin(release)}/SHA256SUMS does not list ${file}`, HINT);

  const archive = await get(`${release}/${file}`);
  if (sha256(archive) !== published) {
    throw failure(
      "bad-checksum",
      `${file} has the SHA-256 ${sha256(archive)}, but the release publishes ${published}`,
      `It was not used. ${HINT}`,
    );
  }
  const binary = await extract(archive, `${releaseName()}/nats-server`);
  await mkdir(dirname(target), { recursive: true });
  await writeDurably(target, binary, { mode: 0o755 });
}
