import { basename } from "node:path";
import type { Call } from "@quorate/sdk/internal";
import type { Session } from "../session/session.ts";
import { exec, fieldsOf, script } from "../session/shell.ts";
import wouldWriteScript from "./dry-run.sh";

/** From lines of a path and its content in base64. The files are by their base names. */
export const filesIn = (output: string): Map<string, string> =>
  new Map(fieldsOf(output).map(([path, content]) => [basename(path), Buffer.from(content, "base64").toString()]));

/** The files that these phases of `kubeadm init` would write from `config`. It changes nothing on the node. */
export async function wouldWrite(
  session: Session,
  node: string,
  config: string,
  phases: readonly string[],
  call: Call,
): Promise<Map<string, string>> {
  const command = script("A dry run of kubeadm", wouldWriteScript, ...phases);
  return filesIn(await exec(session, node, { ...command, input: config }, call));
}
