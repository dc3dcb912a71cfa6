import { bash, type Call, CTR, messageOf, run } from "@quorate/sdk/internal";
import type { Machines } from "../node/command.ts";
import { readArchive } from "./archive.ts";
import { lackedBy } from "./names.ts";
import type { Source } from "./sources.ts";

export interface Loading {
  readonly node: string;
  readonly loaded: string[];
  /** Those that it had already. */
  readonly skipped: string[];
  error?: string;
}

export async function loadOnto(
  machines: Machines,
  node: string,
  sources: readonly Source[],
  call: Call,
): Promise<Loading> {
  const result: Loading = { node, loaded: [], skipped: [] };
  try {
    const listing = String(
      await run(machines, node, { purpose: "Listing images", argv: bash(`${CTR}ctr images list`) }, call),
    );
    for (const { images, archive } of sources) {
      const lacked = lackedBy(listing, images);
      if (lacked.length > 0) {
        const input = await readArchive(await archive());
        const argv = bash(`${CTR}ctr images import -`);
        await run(machines, node, { purpose: "Importing", argv, input }, call).finally(() => input.destroy());
      }
      for (const image of images) (lacked.includes(image) ? result.loaded : result.skipped).push(image.name);
    }
  } catch (error) {
    result.error = messageOf(error);
  }
  return result;
}
