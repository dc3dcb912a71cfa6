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

function cannotPull(image: string, cause: string): Error {
  const hint = `Check the name and the network, or get it yourself with \`docker pull\` or \`docker load\`. To use another, set QUORATE_NODE_IMAGE, QUORATE_BALANCER_IMAGE or QUORATE_REGISTRY_IMAGE.`;
  return failure(
    "image-missing",
    `The engine lacks the image ${image}, and cannot pull it: ${cause}`,
    [unpublishedHint(image), hint].filter(Boolean).join(" "),
  );
}

/** Without a tag, the engine would pull every tag. */
const tagged = (image: string): string => (/[:@][^/]*$/.test(image) ? image : `${image}:latest`);

/** Pulls the image if the engine lacks it, and returns its name. */
export async function ensureImage(docker: Docker, image: string, { signal, progress }: Call): Promise<string> {
  if (await abortable(docker.getImage(image).inspect(), signal).catch(tolerate(404))) return image;
  const short = image.split("@")[0];
  progress(`pulling ${short}`);
  const stream = await docker.pull(tagged(image), { abortSignal: signal }).catch((error: unknown) => {
    throw statusOf(error) ? cannotPull(image, engineSaid(error)) : error;
  });

  const layers = new Map<string, { current: number; total: number }>();
  let reported = 0;
  for await (const line of createInterface({ input: stream as Readable })) {
    const { id = "", status, error, progressDetail = {} }: PullEvent = JSON.parse(line || "{}");
    if (error) throw cannotPull(image, error);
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
