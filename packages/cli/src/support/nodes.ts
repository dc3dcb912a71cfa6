import { randomUUID } from "node:crypto";
import { PassThrough } from "node:stream";
import { text } from "node:stream/consumers";
import { bash, messageOf, within } from "@quorate/sdk/internal";
import type { Machines } from "../node/command.ts";
import collectScript from "./collect.sh";

const WITHIN_MS = 3 * 60_000;

export type Part = readonly [path: string, text: string];

/** Removes static pods' environment values and the kubelet's HTTP headers, since any of them may be a secret. */
export const withoutValues = (yaml: string): string =>
  yaml.replace(/^( *)(value|staticPodURLHeader):.*(\n\1 .*)*/gm, "$1$2: [removed]");

/** If the node stops answering, the parts received so far are returned with the error. */
export async function collectFrom(machines: Machines, node: string): Promise<{ parts: Part[]; error?: string }> {
  const boundary = randomUUID();
  const stdout = new PassThrough().on("error", () => undefined);
  const output = text(stdout);
  const command = { argv: bash(collectScript, boundary), stdout };
  const error = await within(WITHIN_MS, undefined, (signal) =>
    machines.exec(node, command, { signal, progress: () => undefined }),
  ).then(() => undefined, messageOf);
  stdout.end();
  const parts = (await output)
    .split(`\n${boundary} `)
    .slice(1)
    .map((part): Part => {
      const end = part.indexOf("\n");
      // The name comes from the node, so it is sanitised to stay inside the archive's folder.
      const name = part.slice(0, end).replace(/[^\w./-]|\.\./g, "_");
      const content = part.slice(end + 1);
      return [`nodes/${node}/${name}`, name.endsWith(".yaml") ? withoutValues(content) : content];
    });
  return { parts, error };
}
