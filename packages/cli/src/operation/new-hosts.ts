import type { Spec } from "@quorate/sdk/internal";
import { Draft } from "../file/draft.ts";
import { readClusterFile } from "../file/read.ts";

/** The cluster file that names new hosts for the lost ones, if a recovery or a restore is given one. */
export async function newHostsIn(path: string | undefined, name: string): Promise<Spec | undefined> {
  if (path === undefined) return undefined;
  return new Draft(await readClusterFile(path), { name }).check("any");
}
