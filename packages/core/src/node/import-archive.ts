import { PassThrough, type Readable } from "node:stream";
import { bash, type Call, CTR, type Fleet, messageOf, run } from "@quorate/sdk/internal";

/** Imports the archive of images that is its input. */
export const IMPORT_IMAGES = bash(`${CTR}ctr images import -`);

/** Reads the archive once for all the nodes, at the pace of the slowest. Returns the cause for each that failed. */
export async function importOnto(
  fleet: Pick<Fleet, "exec">,
  nodes: readonly string[],
  archive: Readable,
  call: Call,
): Promise<Record<string, string>> {
  const failures: Record<string, string> = {};
  archive.setMaxListeners(0);
  const importOn = async (node: string): Promise<void> => {
    const input = archive.pipe(new PassThrough());
    await run(fleet, node, { purpose: "Importing", argv: IMPORT_IMAGES, input }, call).catch((error: unknown) => {
      failures[node] = messageOf(error);
    });
    archive.unpipe(input);
  };
  await Promise.all(nodes.map(importOn));
  return failures;
}
