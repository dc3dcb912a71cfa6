// Archives as `docker save`, `podman save` and OCI builders write them, compressed with gzip or not.
import { createReadStream } from "node:fs";
import { open } from "node:fs/promises";
import { pipeline, type Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { createGunzip } from "node:zlib";
import { fileFault, parseJson, refusal, z } from "@quorate/sdk/internal";
import tar from "tar-stream";
import { fullName, type Image } from "./names.ts";

const LARGEST_LISTING_BYTES = 2 ** 20;

const dockerListing = z.array(z.object({ Config: z.string(), RepoTags: z.array(z.string()).nullish() }));
const ociListing = z.object({
  manifests: z.array(z.object({ digest: z.string(), annotations: z.record(z.string(), z.string()).optional() })),
});

export async function readArchive(path: string): Promise<Readable> {
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(2), 0, 2, 0).finally(() => file.close());
  const input = createReadStream(path, { highWaterMark: 256 * 1024 });
  // The callback can ignore errors: `pipeline` also destroys the returned stream with them.
  return buffer.toString("hex") === "1f8b" ? pipeline(input, createGunzip(), () => undefined) : input;
}

async function listingsIn(path: string): Promise<Map<string, unknown>> {
  const listings = new Map<string, unknown>();
  const entries = tar.extract();
  pipeline(await readArchive(path), entries, () => undefined);
  for await (const entry of entries) {
    const name = entry.header.name.replace(/^\.\//, "");
    if (/^(manifest|index)\.json$/.test(name) && (entry.header.size ?? 0) <= LARGEST_LISTING_BYTES)
      listings.set(name, parseJson(await text(entry)));
    else entry.resume();
  }
  return listings;
}

export async function imagesIn(path: string): Promise<Image[]> {
  const hint = "Make one with `docker save IMAGE:TAG -o FILE`.";
  const listings = await listingsIn(path).catch((error: unknown) => {
    if ((error as NodeJS.ErrnoException).syscall)
      throw refusal("bad-image", `Cannot read ${path}: ${fileFault(error)}`);
    throw refusal("bad-image", `${path} is not a complete tar or tar.gz archive`, hint);
  });
  const fromDocker = dockerListing
    .safeParse(listings.get("manifest.json"))
    .data?.flatMap(({ Config, RepoTags }) =>
      (RepoTags ?? []).map((name) => ({ name: fullName(name), id: `sha256:${Config.match(/[0-9a-f]{64}/)}` })),
    );
  const fromOci = ociListing
    .safeParse(listings.get("index.json"))
    .data?.manifests.flatMap(({ digest, annotations = {} }) => {
      // `ref.name` may be a bare tag, which is not an image's name.
      const name =
        annotations["io.containerd.image.name"] ??
        annotations["org.opencontainers.image.ref.name"]?.match(/.*[/:].*/)?.[0];
      return name ? [{ name: fullName(name), id: digest }] : [];
    });
  const images = fromDocker?.length ? fromDocker : (fromOci ?? []);
  if (images.length === 0) throw refusal("bad-image", `${path} holds no image that has a name`, hint);
  return images;
}
