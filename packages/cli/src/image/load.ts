import { bash, type Call, CTR, messageOf, NOTE_IMAGES, run } from "@quorate/sdk/internal";
import type { Machines } from "../node/command.ts";
import { readArchive } from "./archive.ts";
import digestsScript from "./digests.sh";
import type { Image } from "./names.ts";
import type { Source } from "./sources.ts";

export interface LoadResult {
  readonly node: string;
  readonly loaded: string[];
  /** The images that the node already had. */
  readonly skipped: string[];
  error?: string;
}

async function missingFrom(machines: Machines, node: string, images: readonly Image[], call: Call): Promise<Image[]> {
  const argv = bash(CTR + digestsScript, ...images.map(({ name }) => name));
  const lines = String(await run(machines, node, { purpose: "Listing images", argv }, call)).split("\n");
  return images.filter(({ name, id }) => !lines.some((line) => line.startsWith(`${name} `) && line.includes(id)));
}

/** With `loadedAt`, the load is for all nodes, and so also for those that join later. */
export async function loadOnto(
  machines: Machines,
  node: string,
  sources: readonly Source[],
  loadedAt: number | undefined,
  call: Call,
): Promise<LoadResult> {
  const result: LoadResult = { node, loaded: [], skipped: [] };
  try {
    for (const { images, archive } of sources) {
      const missing = await missingFrom(machines, node, images, call);
      if (missing.length > 0) {
        const input = await readArchive(await archive());
        const argv = bash(`${CTR}ctr images import -`);
        await run(machines, node, { purpose: "Importing", argv, input }, call).finally(() => input.destroy());
      }
      // A load for some nodes alone takes the image that it replaces out of the note.
      const names = (loadedAt === undefined ? missing : images).map(({ name }) => name);
      const noting = bash(NOTE_IMAGES, String(loadedAt ?? ""), ...names);
      if (names.length > 0) await run(machines, node, { purpose: "Noting the images", argv: noting }, call);
      for (const image of images) (missing.includes(image) ? result.loaded : result.skipped).push(image.name);
    }
  } catch (error) {
    result.error = messageOf(error);
  }
  return result;
}
