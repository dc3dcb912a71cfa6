// Where images come from: an archive, or the Docker engine of this shell.
import { execFile } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { errnoOf, fatalLine, messageOf, quote, refusal } from "@quorate/sdk/internal";
import { imagesIn } from "./archive.ts";
import { fullName, type Image } from "./names.ts";

export interface Source {
  readonly images: readonly Image[];
  /** The path of an archive that has them. One is made only when a node needs it. */
  archive(): Promise<string>;
}

async function docker(what: string, ...args: string[]): Promise<string> {
  try {
    return (await promisify(execFile)("docker", args)).stdout.trim();
  } catch (error) {
    const said =
      errnoOf(error) === "ENOENT"
        ? "there is no `docker` on PATH"
        : fatalLine((error as { stderr?: string }).stderr ?? "");
    throw refusal(
      "image-missing",
      `Cannot get ${what} from Docker: ${said ?? messageOf(error)}`,
      "Build or pull it first, or name an archive.",
    );
  }
}

async function fromEngine(name: string, path: string): Promise<Source> {
  const id = await docker(name, "image", "inspect", "--format", "{{.Id}}", "--", name);
  if (
    name.includes("@") ||
    (id.replace("sha256:", "").startsWith(name.replace("sha256:", "")) && /^(sha256:)?[0-9a-f]{8,}$/.test(name))
  )
    throw refusal("usage", `${quote(name)} has no tag for a pod to ask for`, "Give it one with `docker tag`.");
  let saved: Promise<string> | undefined;
  // With no tag, Docker would save every tag.
  const save = (): Promise<string> => docker(name, "save", "--output", path, "--", fullName(name)).then(() => path);
  return {
    images: [{ name: fullName(name), id: `sha256:${id.replace("sha256:", "")}` }],
    archive: () => (saved ??= save()),
  };
}

/** `scratch` is a folder for archives. */
export async function sourceOf(given: string, scratch: string, index: number): Promise<Source> {
  if (statSync(given, { throwIfNoEntry: false })?.isFile())
    return { images: await imagesIn(given), archive: async () => given };
  if (/^[./~]|\.(tar|tgz|tar\.gz)$/.test(given)) throw refusal("unreadable-file", `There is no file ${given}`);
  return fromEngine(given, join(scratch, `${index}.tar`));
}
