// Pulls an image by the OCI distribution API into an archive that `ctr images import` reads.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import type { Call } from "../driver.ts";
import { bodyOf, cannotFetch, httpGet, loginOf, withoutLogin } from "../internal/http.ts";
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
const configSchema = z.object({ architecture: z.string() });
const grantSchema = z.object({ token: z.string().nullish(), access_token: z.string().nullish() });

const hexOf = (digest: string): string => digest.slice("sha256:".length);

class Repository {
  private bearer: { authorization?: string } = {};

  constructor(
    readonly url: string,
    private readonly call: Call,
  ) {}

  /** A token can expire in the middle of a pull, so any request may have to sign in again. */
  async get(url: string, own: Record<string, string>): Promise<Response> {
    const { signal, progress } = this.call;
    const ask = (): Promise<Response> => httpGet(url, signal, { headers: { ...own, ...this.bearer }, progress });
    const response = await ask();
    return response.status === 401 && (await this.signIn(response)) ? ask() : response;
  }

  async manifest(
    reference: string,
  ): Promise<{ bytes: Buffer; mediaType: string; document: z.infer<typeof documentSchema> }> {
    const url = `${this.url}/manifests/${reference}`;
    const response = await this.get(url, { accept: ACCEPT });
    const bytes = await bodyOf(url, response);
    const expected = reference.startsWith("sha256:") ? reference : response.headers.get("docker-content-digest");
    if (expected && hexOf(expected) !== sha256(bytes))
      throw failure("bad-checksum", `${withoutLogin(url)} does not have the digest ${expected}`);
    const document = documentSchema.safeParse(parseJson(bytes.toString())).data;
    if (!document) throw cannotFetch(url, "it is not an image's manifest");
    return { bytes, mediaType: response.headers.get("content-type") ?? "", document };
  }

  private async signIn(refused: Response): Promise<boolean> {
    const challenge = refused.headers.get("www-authenticate") ?? "";
    const { realm = "", ...query } = Object.fromEntries(
      [...challenge.matchAll(/(realm|service|scope)="([^"]*)"/g)].map(([, key, value]) => [key, value]),
    );
    if (!/^bearer /i.test(challenge) || !URL.canParse(realm)) return false;
    await refused.body?.cancel();
    // The login is only for a token service that the mirror itself names, and never leaves TLS.
    const { origin, protocol } = new URL(this.url);
    const trusted = new URL(refused.url).origin === origin && ["https:", protocol].includes(new URL(realm).protocol);
    const url = `${realm}?${new URLSearchParams(query)}`;
    const { signal, progress } = this.call;
    const response = await httpGet(url, signal, { headers: trusted ? loginOf(this.url) : {}, progress });
    const grant = grantSchema.safeParse(parseJson(String(await bodyOf(url, response)))).data;
    const token = grant?.token ?? grant?.access_token;
    if (!token) throw cannotFetch(url, "it gave no token");
    this.bearer = { authorization: `Bearer ${token}` };
    return true;
  }
}

interface ImageRequest {
  /** In full, as `HOST/REPOSITORY:TAG`, perhaps with `@DIGEST`. */
  readonly image: string;
  readonly arch: string;
  readonly mirror?: string;
}

export async function pullImage({ image, arch, mirror }: ImageRequest, cache: Cache, call: Call): Promise<string> {
  const [name = "", digest] = image.split("@");
  const [, host, path, tag = ""] = name.match(/^([^/]+)\/(.+):([^:]+)$/) ?? [];
  const registry = mirror?.replace(/\/$/, "") ?? `https://${host === "docker.io" ? "registry-1.docker.io" : host}`;
  const repository = new Repository(`${registry}/v2/${path}`, call);

  // Copying an image to a mirror with pull and push changes its digest, so a mirror is asked by tag.
  let { bytes, mediaType, document } = await repository.manifest(mirror ? tag : (digest ?? tag));
  if ("manifests" in document) {
    const chosen = document.manifests.find(
      ({ platform }) => platform?.os === "linux" && platform.architecture === arch,
    );
    if (chosen) ({ bytes, mediaType, document } = await repository.manifest(chosen.digest));
  }
  if ("manifests" in document) throw failure("no-image", `${name} has no image for linux/${arch}`);

  const fetchBlob = (blob: string): Promise<string> => {
    const url = `${repository.url}/blobs/${blob}`;
    return cache.fetch(url, hexOf(blob), (headers) => repository.get(url, headers));
  };
  // An index can be wrong, and a tag that was copied with pull and push has only the copier's architecture.
  const config = await readFile(await fetchBlob(document.config.digest), "utf8");
  const { architecture = arch } = configSchema.safeParse(parseJson(config)).data ?? {};
  if (architecture !== arch) {
    const hint = "If it comes from a mirror, copy it there with all of its architectures.";
    throw failure("no-image", `${name} is for ${architecture}, and not for ${arch}`, hint);
  }
  const blobs: ArchiveEntry[] = [];
  for (const blob of new Set([document.config, ...document.layers].map((part) => part.digest)))
    blobs.push({ name: `blobs/sha256/${hexOf(blob)}`, source: await fetchBlob(blob) });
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
