// Pulls an image by the OCI distribution API, anonymously, into an archive that `ctr images import` reads.
import { join } from "node:path";
import { z } from "zod";
import { cannotFetch, httpGet } from "../internal/http.ts";
import { parseJson } from "../json.ts";
import { sha256 } from "../machine/files.ts";
import { failure } from "../problem.ts";
import { type ArchiveEntry, writeArchive } from "./archive.ts";
import type { Cache } from "./cache.ts";

const ACCEPT = [
  "application/vnd.oci.image.index.v1+json",
  "application/vnd.oci.image.manifest.v1+json",
  "application/vnd.docker.distribution.manifest.list.v2+json",
  "application/vnd.docker.distribution.manifest.v2+json",
].join(", ");

const descriptor = z.object({
  digest: z.string().regex(/^sha256:[0-9a-f]{64}$/),
  platform: z.object({ os: z.string(), architecture: z.string() }).optional(),
});
const documentSchema = z.union([
  z.object({ manifests: z.array(descriptor) }),
  z.object({ config: descriptor, layers: z.array(descriptor) }),
]);
const grantSchema = z.object({ token: z.string().nullish(), access_token: z.string().nullish() });

const hexOf = (digest: string): string => digest.slice("sha256:".length);

class Repository {
  headers: Record<string, string> = { accept: ACCEPT };

  constructor(
    readonly url: string,
    private readonly signal: AbortSignal,
  ) {}

  async manifest(
    reference: string,
  ): Promise<{ bytes: Buffer; mediaType: string; document: z.infer<typeof documentSchema> }> {
    const url = `${this.url}/manifests/${reference}`;
    let response = await httpGet(url, this.signal, this.headers);
    if (response.status === 401 && (await this.signIn(response.headers.get("www-authenticate") ?? "")))
      response = await httpGet(url, this.signal, this.headers);
    if (!response.ok) throw cannotFetch(url, `HTTP ${response.status}`);
    const bytes = Buffer.from(await response.arrayBuffer());
    const expected = reference.startsWith("sha256:") ? reference : response.headers.get("docker-content-digest");
    if (expected && hexOf(expected) !== sha256(bytes))
      throw failure("bad-checksum", `${url} does not have the digest ${expected}`);
    const document = documentSchema.safeParse(parseJson(bytes.toString())).data;
    if (!document) throw cannotFetch(url, "it is not an image's manifest");
    return { bytes, mediaType: response.headers.get("content-type") ?? "", document };
  }

  private async signIn(challenge: string): Promise<boolean> {
    const { realm, ...query } = Object.fromEntries(
      [...challenge.matchAll(/(realm|service|scope)="([^"]*)"/g)].map(([, key, value]) => [key, value]),
    );
    const response =
      /^bearer /i.test(challenge) && realm && (await httpGet(`${realm}?${new URLSearchParams(query)}`, this.signal));
    if (!response?.ok) return false;
    const grant = grantSchema.safeParse(parseJson(await response.text())).data;
    const token = grant?.token ?? grant?.access_token;
    if (!token) throw cannotFetch(response.url, "it gave no token");
    this.headers = { accept: ACCEPT, authorization: `Bearer ${token}` };
    return true;
  }
}

interface ImageRequest {
  /** In full, as `HOST/REPOSITORY:TAG`, perhaps with `@DIGEST`. */
  readonly image: string;
  readonly arch: string;
  readonly mirror?: string;
}

export async function pullImage(
  { image, arch, mirror }: ImageRequest,
  cache: Cache,
  signal: AbortSignal,
): Promise<string> {
  const [name = "", digest] = image.split("@");
  const [, host, path, tag = ""] = name.match(/^([^/]+)\/(.+):([^:]+)$/) ?? [];
  const registry = mirror?.replace(/\/$/, "") ?? `https://${host === "docker.io" ? "registry-1.docker.io" : host}`;
  const repository = new Repository(`${registry}/v2/${path}`, signal);

  // Copying an image to a mirror with pull and push changes its digest, so a mirror is asked by tag.
  let { bytes, mediaType, document } = await repository.manifest(mirror ? tag : (digest ?? tag));
  if ("manifests" in document) {
    const chosen = document.manifests.find(
      ({ platform }) => platform?.os === "linux" && platform.architecture === arch,
    );
    if (chosen) ({ bytes, mediaType, document } = await repository.manifest(chosen.digest));
  }
  if ("manifests" in document) throw failure("no-image", `${name} has no image for linux/${arch}`);

  const blobs: ArchiveEntry[] = [];
  for (const blob of new Set([document.config, ...document.layers].map((part) => part.digest))) {
    blobs.push({
      name: `blobs/sha256/${hexOf(blob)}`,
      source: await cache.fetch(`${repository.url}/blobs/${blob}`, hexOf(blob), repository.headers),
    });
  }
  const annotations = { "io.containerd.image.name": name, "org.opencontainers.image.ref.name": tag };
  const index = {
    schemaVersion: 2,
    manifests: [{ mediaType, digest: `sha256:${sha256(bytes)}`, size: bytes.length, annotations }],
  };
  const archive = join(cache.folder, `${sha256(name + sha256(bytes))}.tar`);
  await writeArchive(archive, [
    { name: "oci-layout", content: JSON.stringify({ imageLayoutVersion: "1.0.0" }) },
    { name: "index.json", content: JSON.stringify(index) },
    { name: `blobs/sha256/${sha256(bytes)}`, content: bytes },
    ...blobs,
  ]);
  return archive;
}
