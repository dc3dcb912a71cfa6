import { createReadStream } from "node:fs";
import { text } from "node:stream/consumers";
import tar from "tar-stream";
import { z } from "zod";
import { errnoOf, fileFault, refusal } from "../problem.ts";

export const BUNDLE_VERSION = 1;
export const MANIFEST = "manifest.json";
export const ARCHITECTURES = ["amd64", "arm64"] as const;
export type Architecture = (typeof ARCHITECTURES)[number];

export const BINARIES = ["kubeadm", "kubelet", "kubectl", "containerd", "containerd-shim-runc-v2", "ctr", "runc"];
export const CNI_PLUGINS = ["ptp", "host-local", "portmap", "loopback"];
export const KUBERNETES_IMAGES = ["kube-apiserver", "kube-controller-manager", "kube-scheduler", "kube-proxy"];
export const BUNDLE_PATH = /^(bin|cni|images)\/\w[\w.+-]*$/;

const manifestSchema = z.object({
  version: z.literal(BUNDLE_VERSION),
  kubernetes: z.string(),
  arch: z.enum(ARCHITECTURES),
  files: z.array(
    z.object({ path: z.string().regex(BUNDLE_PATH), size: z.number(), sha256: z.string().regex(/^[0-9a-f]{64}$/) }),
  ),
});

export type BundleManifest = z.infer<typeof manifestSchema>;

async function firstEntry(path: string): Promise<unknown> {
  const [file, entries] = [createReadStream(path), tar.extract()];
  file.on("error", (error) => entries.destroy(error)).pipe(entries);
  try {
    for await (const entry of entries)
      return entry.header.name === MANIFEST && (entry.header.size ?? 0) < 2 ** 20
        ? JSON.parse(await text(entry))
        : undefined;
  } finally {
    file.destroy();
  }
}

/** A bundle is a tar archive that begins with its manifest. */
export async function readBundleManifest(path: string): Promise<BundleManifest> {
  const hint = "Make one with `quorate bundle create`, and do not compress it.";
  const json = await firstEntry(path).catch((error: unknown) => {
    if (errnoOf(error)) throw refusal("bad-bundle", `Cannot read the bundle ${path}: ${fileFault(error)}`, hint);
  });
  const format = Number((json as { version?: unknown } | undefined)?.version);
  if (format > BUNDLE_VERSION)
    throw refusal(
      "bad-bundle",
      `${path} has format ${format}, and this Quorate reads up to ${BUNDLE_VERSION}`,
      "Use a newer Quorate.",
    );
  const manifest = manifestSchema.safeParse(json).data;
  if (!manifest) throw refusal("bad-bundle", `${path} is not a bundle`, hint);
  return manifest;
}
