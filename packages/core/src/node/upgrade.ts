// Installs another version of Kubernetes on a node.
import { type Call, CTR } from "@quorate/sdk/internal";
import type { ClusterRecord } from "../cluster/record.ts";
import { type ClusterNode, required } from "../cluster/record-access.ts";
import type { Session } from "../session/session.ts";
import { change, script } from "../session/shell.ts";
import binariesScript from "./binaries.sh";
import type { Bundles } from "./bundles.ts";
import { readHostFacts } from "./host-facts.ts";
import importScript from "./import-images.sh";
import { bundleFor, recordPaths, upload } from "./install.ts";
import runtimeScript from "./runtime.sh";

const STAGED_BINARIES = "/var/lib/quorate/bundle/bin";
export const KUBERNETES_PROGRAMS = ["kubeadm", "kubelet", "kubectl"];

/** The folder of the kubeadm that a rollout goes to. Empty where that is the node's own. */
export const stagedBinariesOf = ({ roll }: ClusterRecord): string => (roll?.from ? STAGED_BINARIES : "");

/** Whether Quorate has installed the node's containerd, runc and CNI plugins, and so upgrades them. */
export const hasOwnRuntime = ({ bare }: ClusterRecord, { handBuilt }: ClusterNode): boolean => bare && !handBuilt;

/** Uploads the new bundle and imports its images, without touching anything that is running. */
export async function stageBundle(session: Session, node: ClusterNode, bundles: Bundles, call: Call): Promise<void> {
  const bundle = await bundleFor(session, await readHostFacts(session, node, call), bundles, call);
  if (session.record.borrowed && !node.handBuilt) await recordPaths(session, node.name, [], call);
  await upload(session, node.name, bundle, call);
  await change(session, node.name, script("Importing images", CTR + importScript), call);
}

export function installBinaries(session: Session, node: string, call: Call, withRuntime = false): Promise<void> {
  const source = withRuntime ? runtimeScript + binariesScript : binariesScript;
  const command = script("Installing Kubernetes", source, STAGED_BINARIES, ...KUBERNETES_PROGRAMS);
  const digest = required(session.record, "platform").kubernetes;
  return change(session, node, { ...command, mark: "binaries", digest }, call);
}
