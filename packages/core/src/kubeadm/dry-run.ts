import { basename } from "node:path";
import type { Call } from "@quorate/sdk/internal";
import type { Session } from "../session/session.ts";
import { exec, fieldsOf, script } from "../session/shell.ts";
import dryRunScript from "./dry-run.sh";

/** Parses lines of a path and its base64 content into a map by base name. */
export const filesIn = (output: string): Map<string, string> =>
  new Map(fieldsOf(output).map(([path, content]) => [basename(path), Buffer.from(content, "base64").toString()]));

/** The files that these phases of `kubeadm init` would write from `config`. It changes nothing on the node. */
export async function wouldWrite(
  session: Session,
  node: string,
  config: string,
  phases: readonly string[],
  call: Call,
  binariesFolder = "",
): Promise<Map<string, string>> {
  const command = script("A dry run of kubeadm", dryRunScript, binariesFolder, ...phases);
  return filesIn(await exec(session, node, { ...command, input: config }, call));
}
