import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { failure, httpGet, messageOf, sha256, sumIn, writeDurably } from "@quorate/sdk/internal";

/** The last patch of the minor version that the tests run. The file names below follow its .goreleaser.yml. */
export const NATS_VERSION = "v2.10.29";
const RELEASES = "https://github.com/nats-io/nats-server/releases/download";
const ARCHITECTURES: Readonly<Record<string, string>> = { x64: "amd64", ia32: "386", ppc64: "ppc64le", arm: "arm7" };
const WITHIN_MS = 5 * 60_000;
const HINT = "Install nats-server 2.10 or later, or set `nats.server` or `nats.mirror` in QUORATE_HOME/config.yaml.";

export const releaseName = (): string =>
  `nats-server-${NATS_VERSION}-${process.platform}-${ARCHITECTURES[process.arch] ?? process.arch}`;

async function get(url: string): Promise<Buffer> {
  try {
    const response = await httpGet(url, AbortSignal.timeout(WITHIN_MS));
    if (!response.ok) throw new Error(`${url} gives HTTP ${response.status}`);
    return Buffer.from(await response.arrayBuffer());
  } catch (error) {
    throw failure("no-nats-server", `nats-server is not installed. ${messageOf(error)}`, HINT);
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
  if (!published) throw failure("no-nats-server", `${release}/SHA256SUMS does not list ${file}`, HINT);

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
