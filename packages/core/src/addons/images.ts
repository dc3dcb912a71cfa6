// Which images the add-ons run, and how they reach the nodes.
import { basename } from "node:path/posix";
import type { BundleManifest } from "@quorate/sdk/bundle";
import { type Call, CTR, imagesOfAddons, messageOf, problemOf } from "@quorate/sdk/internal";
import semver from "semver";
import { wantedAddons } from "../cluster/addons.ts";
import type { ClusterNode } from "../cluster/record-access.ts";
import type { Bundles } from "../node/bundles.ts";
import { readHostFacts } from "../node/host-facts.ts";
import { IMPORT_IMAGES } from "../node/import-archive.ts";
import { bundleFor } from "../node/install.ts";
import { stageBundle } from "../node/upgrade.ts";
import type { StepCall } from "../session/action.ts";
import type { Session } from "../session/session.ts";
import { exec, script } from "../session/shell.ts";
import imagesScript from "./images.sh";

export const withoutDigest = (image: string): string => image.replace(/@.*/, "");
const repositoryOf = (image: string): string => withoutDigest(image).replace(/:[^:/]+$/, "");

/** Those of `pinning` that the node has are pinned first. */
export async function pinnedOn(session: Session, node: string, call: Call, pinning: string[] = []): Promise<string[]> {
  const listing = script("Listing images", CTR + imagesScript, ...pinning.map(withoutDigest));
  return (await exec(session, node, listing, call)).split("\n");
}

/** The newest release of the image that has come with a bundle or a node image, or else the one that Quorate names. */
export function chosen(image: string, pinned: readonly string[]): string {
  const start = `${repositoryOf(image)}:`;
  const tags = pinned.flatMap((each) => (each.startsWith(start) ? each.slice(start.length) : []));
  const [newest] = semver.rsort(tags.filter((tag) => semver.valid(tag)));
  return newest && start + newest !== withoutDigest(image) ? start + newest : image;
}

/** An archive's name holds its image's, as in `quay.io_metallb_controller_v0.16.2.tar` or `controller.tar`. */
export const holdsImage = ({ files }: BundleManifest, image: string): boolean =>
  files.some(({ path }) => path.startsWith("images/") && path.split(/[/_.]/).includes(basename(repositoryOf(image))));

/** What neither the bundle nor the driver has is left for the kubelet to pull. */
export async function supplyImages(
  session: Session,
  node: ClusterNode,
  bundles: Bundles,
  call: StepCall,
): Promise<void> {
  const { spec, bare, seed, stage, operation } = session.record;
  const own = await pinnedOn(session, node.name, call);
  const inUse = stage === "built" && !bare && session.isRunning(seed) ? await pinnedOn(session, seed, call) : [];
  const wanted = imagesOfAddons(wantedAddons(spec)).map((image) => chosen(image, [...own, ...inUse]));
  const missing = wanted.filter((image) => !own.includes(withoutDigest(image)));
  if (missing.length === 0) return;
  if (bare) {
    const { manifest } = await bundleFor(session, await readHostFacts(session, node, call), bundles, call);
    if (missing.some((image) => holdsImage(manifest, image))) await stageBundle(session, node, bundles, call);
    return;
  }
  // A repair must go on, and nodes with mirrors of their own may reach what the driver cannot.
  const leave = (error: unknown): void => {
    const goesOn = stage === "built" || !["create", "apply"].includes(operation.kind) || spec.registries || spec.proxy;
    if (problemOf(error).code !== "image-missing" || !goesOn) throw error;
    call.warn(`${messageOf(error)}. ${node.name} is left to pull it.`);
  };
  for (const image of missing) await session.fleet.pipeImage?.(node.name, image, IMPORT_IMAGES, call).catch(leave);
  await pinnedOn(session, node.name, call, missing);
}
