import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Architecture, BundleManifest, BundleSources } from "@quorate/sdk/bundle";
import { type Call, DEFAULT_KUBERNETES_VERSION, exactVersion, type FullSpec } from "@quorate/sdk/internal";
import pLimit from "p-limit";

export interface Bundle {
  readonly path: string;
  readonly manifest: BundleManifest;
}

export async function readBundle(path: string): Promise<Bundle> {
  const { readBundleManifest } = await import("@quorate/sdk/bundle");
  return { path, manifest: await readBundleManifest(path) };
}

/** Finds the bundle that a spec names, or else the version's official one, downloaded once into `folder`. */
export class Bundles {
  private readonly oneAtATime = pLimit(1);

  constructor(
    private readonly folder: string,
    private readonly mirrors: () => Promise<Omit<BundleSources, "cache">>,
  ) {}

  async for({ kubernetes }: FullSpec, arch: Architecture, call: Call): Promise<Bundle> {
    const { downloadContents, manifestOf, packBundle } = await import("@quorate/sdk/bundle");
    const download = async (): Promise<string> => {
      const version = exactVersion(kubernetes?.version ?? DEFAULT_KUBERNETES_VERSION);
      const path = join(this.folder, `${version}-${arch}.tar`);
      if (existsSync(path)) return path;
      const sources = { ...(await this.mirrors()), cache: join(this.folder, "cache") };
      const contents = await downloadContents(version, arch, sources, call);
      await packBundle(contents, await manifestOf(contents, version, arch), path);
      return path;
    };
    return readBundle(kubernetes?.bundle ?? (await this.oneAtATime(download)));
  }
}
