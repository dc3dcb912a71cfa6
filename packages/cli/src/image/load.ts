import type { Readable } from "node:stream";
import { bash, type Call, CTR, messageOf, NOTE_IMAGES, run } from "@quorate/sdk/internal";
import pLimit from "p-limit";
import { type Machines, NODES_AT_ONCE } from "../node/command.ts";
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

export interface Destination extends Machines {
  /** Returns the cause for each node that failed. */
  importOnto(nodes: string[], archive: Readable): Promise<Record<string, string>>;
  /** Set if the load is for all nodes, and so also for those that join later. */
  readonly loadedAt: number | undefined;
}

async function missingFrom(machines: Machines, node: string, images: readonly Image[], call: Call): Promise<Image[]> {
  const argv = bash(CTR + digestsScript, ...images.map(({ name }) => name));
  const lines = String(await run(machines, node, { purpose: "Listing images", argv }, call)).split("\n");
  return images.filter(({ name, id }) => !lines.some((line) => line.startsWith(`${name} `) && line.includes(id)));
}

/** Runs the work for each node that has not failed yet, and notes a failure. */
const onEach = (results: readonly LoadResult[], work: (result: LoadResult) => Promise<unknown>): Promise<unknown> =>
  pLimit(NODES_AT_ONCE).map(results, async (result) => {
    if (result.error !== undefined) return;
    await work(result).catch((error: unknown) => {
      result.error = messageOf(error);
    });
  });

/** The archive crosses the bus once for a whole batch of nodes. */
async function send(to: Destination, source: Source, results: readonly LoadResult[]): Promise<void> {
  for (let at = 0; at < results.length; at += NODES_AT_ONCE) {
    const batch = results.slice(at, at + NODES_AT_ONCE);
    try {
      const archive = await readArchive(await source.archive());
      const nodes = batch.map(({ node }) => node);
      const failures = new Map(Object.entries(await to.importOnto(nodes, archive).finally(() => archive.destroy())));
      for (const result of batch) result.error = failures.get(result.node);
    } catch (error) {
      for (const result of batch) result.error = messageOf(error);
    }
  }
}

export async function loadOnto(
  to: Destination,
  nodes: readonly string[],
  sources: readonly Source[],
  call: Call,
): Promise<LoadResult[]> {
  const results = nodes.map((node): LoadResult => ({ node, loaded: [], skipped: [] }));
  for (const source of sources) {
    const { images } = source;
    const missingOn = new Map<string, Image[]>();
    await onEach(results, async ({ node }) => missingOn.set(node, await missingFrom(to, node, images, call)));
    const lacking = results.filter(({ node }) => missingOn.get(node)?.length);
    await send(to, source, lacking);
    await onEach(results, async ({ node, loaded, skipped }) => {
      const missing = missingOn.get(node) ?? [];
      // A load for some nodes alone takes the image that it replaces out of the note.
      const names = (to.loadedAt === undefined ? missing : images).map(({ name }) => name);
      const argv = bash(NOTE_IMAGES, String(to.loadedAt ?? ""), ...names);
      if (names.length > 0) await run(to, node, { purpose: "Noting the images", argv }, call);
      for (const image of images) (missing.includes(image) ? loaded : skipped).push(image.name);
    });
  }
  return results;
}
