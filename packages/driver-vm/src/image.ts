// Finds, checks and copies the cloud image that the guests' disks are based on.
import { constants, existsSync } from "node:fs";
import { chmod, copyFile, rename, rm } from "node:fs/promises";
import { type Call, failure, messageOf, problemOf, refusal } from "@quorate/sdk";
import { pathLocks } from "./locks.ts";
import { runProgram } from "./programs.ts";
import type { Settings } from "./settings.ts";

type Source = { readonly path: string } | { readonly url: string; readonly sum: string };

export interface Image {
  readonly path: string;
  readonly format: "qcow2" | "raw";
  readonly sizeMiB: number;
}

export function sourceOf({ image, imageUrl, imageSum }: Settings): Source {
  if (image && !imageUrl && !imageSum) return { path: image };
  if (imageUrl && imageSum && !image) return { url: imageUrl, sum: imageSum.replace(/.*:/, "").toLowerCase() };
  const fault = image
    ? "`driver.image` cannot be given with `driver.imageUrl` or `driver.imageSum`"
    : imageUrl
      ? "`driver.imageUrl` needs `driver.imageSum`"
      : "The vm driver needs a cloud image";
  throw refusal(
    "no-image",
    fault,
    "Name a file in `driver.image`, or else a URL in `driver.imageUrl` and its published SHA-256 or SHA-512 in `driver.imageSum`.",
  );
}

async function inspect(path: string): Promise<Image> {
  const hint = "Name an unpacked cloud image, in the qcow2 or raw format.";
  const output = await runProgram("qemu-img", ["info", "--output=json", "--", path]).catch((error: unknown) => {
    if (problemOf(error).code === "no-qemu") throw error;
    throw failure("bad-image", `Cannot read the image ${path}: ${messageOf(error).split(": ").at(-1)}`, hint);
  });
  const {
    format,
    "virtual-size": bytes,
    "backing-filename": backing,
    "format-specific": specific,
  } = JSON.parse(output);
  if (format !== "qcow2" && format !== "raw")
    throw failure("bad-image", `The image ${path} has the format ${format}`, hint);
  const other = backing ?? specific?.data["data-file"];
  if (other)
    throw failure(
      "bad-image",
      `The image ${path} depends on another, ${other}`,
      "Make one file of them with `qemu-img convert -O qcow2`.",
    );
  return { path, format, sizeMiB: Math.ceil(bytes / 2 ** 20) };
}

/** The cluster's own copy if it has one, or else the user's file, or else the download. */
export async function findImage(settings: Settings, copy: string, cache: string, call: Call): Promise<Image> {
  if (existsSync(copy)) return inspect(copy);
  const source = sourceOf(settings);
  if ("path" in source) return inspect(source.path);
  call.progress(`fetching ${source.url}`);
  const { Cache } = await import("@quorate/sdk/bundle");
  return inspect(await new Cache(cache, call).fetch(source.url, source.sum));
}

/** Gives the cluster its own copy, a reflink where possible, since a qcow2 disk is ruined if its base changes. */
export function baseImage(settings: Settings, copy: string, cache: string, call: Call): Promise<Image> {
  return pathLocks.take(copy, call.signal, async () => {
    const image = await findImage(settings, copy, cache, call);
    if (image.path === copy) return image;
    const draft = `${copy}.draft`;
    await rm(draft, { force: true });
    await copyFile(image.path, draft, constants.COPYFILE_FICLONE);
    await chmod(draft, 0o400);
    await rename(draft, copy);
    return { ...image, path: copy };
  });
}
