// Installs another version of Kubernetes on a node. Its container runtime stays as it is.
import type { Call } from "@quorate/sdk/internal";
import { type ClusterNode, required } from "../cluster/record-access.ts";
import type { Session } from "../session/session.ts";
import { change, script } from "../session/shell.ts";
import binariesScript from "./binaries.sh";
import type { Bundles } from "./bundles.ts";
import { readHostFacts } from "./host-facts.ts";
import importScript from "./import-images.sh";
import { bundleFor, recordPaths, upload } from "./install.ts";

export const STAGED_BINARIES = "/var/lib/quorate/bundle/bin";
export const KUBERNETES_PROGRAMS = ["kubeadm", "kubelet", "kubectl"];

/** Uploads the new bundle and imports its images, without touching anything that is running. */
export async function stageBundle(session: Session, node: ClusterNode, bundles: Bundles, call: Call): Promise<void> {
  const bundle = await bundleFor(session, await readHostFacts(session, node, call), bundles, call);
  if (session.record.borrowed && !node.handBuilt) await recordPaths(session, node.name, [], call);
  await upload(session, node.name, bundle, call);
  await change(session, node.name, script("Importing images", importScript), call);
}

export function installBinaries(session: Session, node: string, call: Call): Promise<void> {
  const command = script("Installing Kubernetes", binariesScript, STAGED_BINARIES, ...KUBERNETES_PROGRAMS);
  const digest = required(session.record, "platform").kubernetes;
  return change(session, node, { ...command, mark: "binaries", digest }, call);
}
