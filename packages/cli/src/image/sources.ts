// Where images come from: an archive, or the Docker engine of this shell.
import { execFile } from "node:child_process";
import { statSync } from "node:fs";
import { promisify } from "node:util";
import { errnoOf, fatalLine, messageOf, quote, refusal } from "@quorate/sdk/internal";
import { imagesIn } from "./archive.ts";
import { fullName, type Image } from "./names.ts";

export interface Source {
  readonly images: readonly Image[];
  /** The path of an archive of the images. `docker save` runs only once a node needs it. */
  archive(): Promise<string>;
}

async function docker(what: string, args: string[], signal: AbortSignal): Promise<string> {
  try {
    return (await promisify(execFile)("docker", args, { signal })).stdout.trim();
  } catch (error) {
    signal.throwIfAborted();
    const cause =
      errnoOf(error) === "ENOENT"
        ? "there is no `docker` on PATH"
        : fatalLine((error as { stderr?: string }).stderr ?? "");
    throw refusal(
      "image-missing",
      `Cannot get ${what} from Docker: ${cause ?? messageOf(error)}`,
      "Build or pull it first, or name an archive.",
    );
  }
}

async function fromEngine(name: string, path: string, signal: AbortSignal): Promise<Source> {
  const id = await docker(name, ["image", "inspect", "--format", "{{.Id}}", "--", name], signal);
  if (
    name.includes("@") ||
    (id.replace("sha256:", "").startsWith(name.replace("sha256:", "")) && /^(sha256:)?[0-9a-f]{8,}$/.test(name))
  )
    throw refusal("usage", `${quote(name)} has no tag for a pod to ask for`, "Give it one with `docker tag`.");
  let saved: Promise<string> | undefined;
  // With no tag, Docker would save every tag.
  const save = (): Promise<string> =>
    docker(name, ["save", "--output", path, "--", fullName(name)], signal).then(() => path);
  return {
    images: [{ name: fullName(name), id: `sha256:${id.replace("sha256:", "")}` }],
    archive: () => (saved ??= save()),
  };
}

/** `given` is an archive, or an image in Docker, which will be saved to `path`. */
export async function sourceOf(given: string, path: string, signal: AbortSignal): Promise<Source> {
  const isPath = /^[./~]|\.(tar|tgz|tar\.gz)$/.test(given);
  if (statSync(given, { throwIfNoEntry: false })?.isFile()) {
    // A file that is not an archive may just share the image's name, as a compiled program often does.
    const images = await imagesIn(given).catch((error: unknown) => (isPath ? Promise.reject(error) : undefined));
    if (images) return { images, archive: async () => given };
  }
  if (isPath) throw refusal("unreadable-file", `There is no file ${given}`);
  return fromEngine(given, path, signal);
}
