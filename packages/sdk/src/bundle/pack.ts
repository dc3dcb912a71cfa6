import { open, readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { ifAbsent, refusal } from "../problem.ts";
import { fileSum, writeArchive } from "./archive.ts";
import {
  type Architecture,
  BINARIES,
  BUNDLE_PATH,
  BUNDLE_VERSION,
  type BundleManifest,
  CNI_PLUGINS,
  KUBERNETES_IMAGES,
  MANIFEST,
} from "./manifest.ts";

/** Maps each path in the bundle to its source file. */
export type Contents = ReadonlyMap<string, string>;

const ELF_MACHINES: Readonly<Record<number, Architecture>> = { 62: "amd64", 183: "arm64" };
const IMAGES = [...KUBERNETES_IMAGES, "etcd", "coredns", "pause", "haproxy"];

export async function contentsOf(folder: string): Promise<Contents> {
  const contents = new Map<string, string>();
  for (const part of ["bin", "cni", "images"]) {
    for (const name of (await readdir(join(folder, part)).catch(ifAbsent)) ?? []) {
      if (name.startsWith(".")) continue;
      const source = join(folder, part, name);
      if (!BUNDLE_PATH.test(`${part}/${name}`) || !(await stat(source)).isFile()) {
        throw refusal(
          "bad-bundle",
          `${source} cannot go into a bundle`,
          'A bundle holds only regular files, whose names have letters, digits, ".", "+", "-" and "_".',
        );
      }
      contents.set(`${part}/${name}`, source);
    }
  }
  return contents;
}

async function architectureOf(binary: string): Promise<Architecture | undefined> {
  const file = await open(binary);
  const { buffer } = await file.read(Buffer.alloc(20), 0, 20, 0).finally(() => file.close());
  return buffer.toString("latin1", 0, 4) === "\x7fELF" ? ELF_MACHINES[buffer.readUInt16LE(18)] : undefined;
}

/** Throws if a required file is missing, or the binaries are for another architecture. */
export async function manifestOf(
  contents: Contents,
  kubernetes: string,
  wanted: Architecture | undefined,
): Promise<BundleManifest> {
  const paths = [...contents.keys()].sort();
  const missing = [
    ...[...BINARIES.map((name) => `bin/${name}`), ...CNI_PLUGINS.map((name) => `cni/${name}`)].filter(
      (path) => !contents.has(path),
    ),
    ...IMAGES.filter((name) => !paths.some((path) => path.startsWith("images/") && path.includes(name))).map(
      (name) => `images/*${name}*`,
    ),
  ];
  if (missing.length > 0)
    throw refusal(
      "bad-bundle",
      `The bundle would lack ${missing.join(", ")}`,
      "docs/install/air-gap.md has the folder's layout.",
    );
  const arch = await architectureOf(contents.get("bin/kubelet") ?? "");
  if (!arch || arch !== (wanted ?? arch))
    throw refusal("bad-bundle", `bin/kubelet is not a Linux program for ${wanted ?? "amd64 or arm64"}`);

  const files = await Promise.all(
    paths.map(async (path) => {
      const source = contents.get(path) ?? "";
      return { path, size: (await stat(source)).size, sha256: await fileSum(source, 256) };
    }),
  );
  return { version: BUNDLE_VERSION, kubernetes, arch, files };
}

export function packBundle(contents: Contents, manifest: BundleManifest, target: string): Promise<void> {
  const entries = manifest.files.map(({ path }) => ({
    name: path,
    source: contents.get(path) ?? "",
    mode: path.startsWith("images/") ? 0o644 : 0o755,
  }));
  return writeArchive(target, [{ name: MANIFEST, content: JSON.stringify(manifest, null, 2) }, ...entries]);
}
