import type { Architecture, BundleManifest, Mirrors } from "@quorate/sdk/bundle";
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
    private readonly mirrors: () => Promise<Mirrors>,
  ) {}

  async for({ kubernetes, api }: FullSpec, arch: Architecture, call: Call): Promise<Bundle> {
    if (kubernetes?.bundle) return readBundle(kubernetes.bundle);
    const { officialBundle } = await import("@quorate/sdk/bundle");
    const wanted = {
      kubernetes: exactVersion(kubernetes?.version ?? DEFAULT_KUBERNETES_VERSION),
      arch,
      vip: !!api?.vip,
    };
    return readBundle(
      await this.oneAtATime(async () => officialBundle(wanted, this.folder, await this.mirrors(), call)),
    );
  }
}
