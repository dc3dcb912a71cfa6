import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { abortable, type Call, failure } from "@quorate/sdk";
import type Docker from "dockerode";
import { engineSaid, statusOf, tolerate } from "./engine.ts";
import { unpublishedHint } from "./images.ts";

interface PullEvent {
  readonly id?: string;
  readonly status?: string;
  readonly error?: string;
  readonly progressDetail?: { readonly current?: number; readonly total?: number };
}

const REPORT_EVERY_MS = 2000;
const megabytes = (sizes: number[]): string => (sizes.reduce((sum, size) => sum + size, 0) / 1e6).toFixed(0);

const USE_ANOTHER = "To use another, set QUORATE_NODE_IMAGE, QUORATE_BALANCER_IMAGE or QUORATE_REGISTRY_IMAGE.";

function cannotPull(image: string, cause: string, orElse: string): Error {
  const hint = `Check the name and the network, or get it yourself with \`docker pull\` or \`docker load\`. ${orElse}`;
  return failure(
    "image-missing",
    `The engine lacks the image ${image}, and cannot pull it: ${cause}`,
    [unpublishedHint(image), hint].filter(Boolean).join(" "),
  );
}

/** Without a tag, the engine would pull every tag. */
const tagged = (image: string): string => (/[:@][^/]*$/.test(image) ? image : `${image}:latest`);

/** Pulls the image if the engine lacks it, and returns its name. */
export async function ensureImage(
  docker: Docker,
  image: string,
  { signal, progress }: Call,
  orElse = USE_ANOTHER,
): Promise<string> {
  if (await abortable(docker.getImage(image).inspect(), signal).catch(tolerate(404))) return image;
  const short = image.split("@")[0];
  progress(`pulling ${short}`);
  const stream = await docker.pull(tagged(image), { abortSignal: signal }).catch((error: unknown) => {
    throw statusOf(error) ? cannotPull(image, engineSaid(error), orElse) : error;
  });

  const layers = new Map<string, { current: number; total: number }>();
  let reported = 0;
  for await (const line of createInterface({ input: stream as Readable })) {
    const { id = "", status, error, progressDetail = {} }: PullEvent = JSON.parse(line || "{}");
    if (error) throw cannotPull(image, error, orElse);
    const total = progressDetail.total ?? layers.get(id)?.total ?? 0;
    if (status === "Downloading") layers.set(id, { current: progressDetail.current ?? 0, total });
    if (status === "Download complete") layers.set(id, { current: total, total });
    if (layers.size === 0 || Date.now() - reported < REPORT_EVERY_MS) continue;
    reported = Date.now();
    const all = [...layers.values()];
    const doing = status === "Extracting" ? "unpacking" : "pulling";
    progress(
      `${doing} ${short}: ${megabytes(all.map((layer) => layer.current))} of ${megabytes(all.map((layer) => layer.total))} MB`,
    );
  }
  progress(`pulled ${short}`);
  return image;
}

export interface EngineImage {
  /** With its tag, and no digest. */
  readonly name: string;
  readonly id: string;
}

/** An add-on's image, which is pulled only once for the engine. */
export async function addonImage(docker: Docker, image: string, call: Call): Promise<EngineImage> {
  const [name = image, repo = name, tag] = image.match(/^([^@]+):([^:@/]+)/) ?? [];
  // An image that is pulled by digest gets no tag, and its archive needs one.
  if (!(await docker.getImage(name).inspect().catch(tolerate(404))))
    await docker.getImage(await ensureImage(docker, image, call, "Or turn its add-on off.")).tag({ repo, tag });
  return { name, id: (await docker.getImage(name).inspect()).Id };
}
