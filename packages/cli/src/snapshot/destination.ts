import { constants } from "node:fs";
import { access, stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { cannotWrite, refusal } from "@quorate/sdk/internal";

/** Checks up front that `output` is writable, and returns the path for an id: `output`, or ID.tar if it is a folder. */
export async function destination(output: string): Promise<(id: string) => string> {
  const path = resolve(output);
  const existing = await stat(path).catch(() => undefined);
  const isFolder = existing?.isDirectory() ?? output.endsWith("/");
  if (output === "-" || (existing && !isFolder && !existing.isFile()))
    throw refusal("usage", `A snapshot cannot be written to ${output}`, "Name a regular file or a folder.");
  await access(isFolder ? path : dirname(path), constants.W_OK).catch(cannotWrite(path));
  return (id) => (isFolder ? resolve(path, `${id}.tar`) : path);
}
