// A rollout has kubeadm rewrite a node's files. A file with manual edits is kept, or else the rollout is refused.

import { basename } from "node:path";
import { type Call, minorOf, problemOf, refusal } from "@quorate/sdk/internal";
import pLimit from "p-limit";
import { CONFIG_MAPS } from "../clients/kube/client.ts";
import { refusesAnonymous } from "../cluster/anonymous.ts";
import { isByHand } from "../cluster/digests.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import type { ClusterNode } from "../cluster/record-access.ts";
import { nodesIn } from "../cluster/record-access.ts";
import { isOn } from "../cluster/security.ts";
import type { Step } from "../plan/graph.ts";
import { MACHINES_AT_ONCE, type Session } from "../session/session.ts";
import { exec, readIfThere, script } from "../session/shell.ts";
import { handBuiltConfig, unpatchedConfig } from "./config.ts";
import {
  describeEdit,
  documentIn,
  editsIn,
  type Flag,
  hasWantedChanges,
  kubeletSettings,
  manifestSettings,
  type Settings,
  userFlagsIn,
} from "./differences.ts";
import { filesIn, wouldWrite } from "./dry-run.ts";
import { CONFIG, manifestPath, manifestPhases } from "./paths.ts";
import settledFilesScript from "./settled-files.sh";

const KUBELET_CONFIG = "/var/lib/kubelet/config.yaml";
const KUBELET_FLAGS = "/var/lib/kubelet/kubeadm-flags.env";

/** Where each component's settings go, under `kubeadm` in the cluster file. */
const SPEC_KEYS = {
  "kube-apiserver": "clusterConfiguration.apiServer",
  "kube-controller-manager": "clusterConfiguration.controllerManager",
  "kube-scheduler": "clusterConfiguration.scheduler",
  etcd: "clusterConfiguration.etcd.local",
  kubelet: "kubeletConfiguration",
};
type Part = keyof typeof SPEC_KEYS;
type Files = ReadonlyMap<string, string>;

const NOTHING: Settings = new Map();

const pathsOf = (part: Part): string[] => (part === "kubelet" ? [KUBELET_CONFIG, KUBELET_FLAGS] : [manifestPath(part)]);

const partsOf = ({ spec }: ClusterRecord, { role }: ClusterNode): Part[] =>
  (Object.keys(SPEC_KEYS) as Part[]).filter(
    (part) => part === "kubelet" || (role === "server" && !(part === "etcd" && spec.etcd?.external)),
  );

export const phasesOf = ({ spec }: ClusterRecord, { role }: ClusterNode): string[] =>
  role === "agent" ? [] : manifestPhases(!spec.etcd?.external);

/** `files` are by base name. Probes that Quorate patches are ignored, since `kubeadm upgrade` drops the patches. */
function settingsIn({ timeoutScale, record }: Session, files: Files, part: Part): Settings | undefined {
  const [text, env] = pathsOf(part).map((path) => files.get(basename(path)));
  const document = documentIn(text);
  if (!document) return undefined;
  // `kubeadm upgrade` takes this from the cluster, where it is meant for the nodes that join by hand.
  const ignored = isOn(record, "verifyKubelets") && { serverTLSBootstrap: undefined };
  if (part === "kubelet") return kubeletSettings({ ...document, ...ignored }, env);
  const isPatched = timeoutScale > 1 || (part === "kube-apiserver" && refusesAnonymous(record.spec));
  return new Map([...manifestSettings(document, part)].filter(([key]) => !isPatched || !key.endsWith("Probe")));
}

/** The kubeadm configuration that the node's files came from. A hand-built node's is in the cluster's ConfigMap. */
async function configOf(session: Session, node: ClusterNode, found: Files, { signal }: Call) {
  if (!isByHand({ prepared: found.get("prepared")?.trim() })) return found.get(basename(CONFIG));
  const machine = session.machine(node.name);
  type Uploaded = { data: { ClusterConfiguration: string } };
  return session
    .anyKube(signal)
    .then((kube) => kube.get<Uploaded>(`${CONFIG_MAPS}/kubeadm-config`, signal))
    .then(({ data }) => handBuiltConfig(session.record, node, machine, documentIn(data.ClusterConfiguration) ?? {}))
    .catch(() => void signal.throwIfAborted());
}

function hintFor({ name, roll: rollout }: ClusterRecord, node: string, part: Part, edits: readonly string[]): string {
  const place = `under \`kubeadm.${SPEC_KEYS[part]}\` in the cluster file`;
  if (rollout?.lapsed?.includes(node))
    return `Undo the edit, run \`quorate certs renew ${name}\` again, and then put the change ${place}.`;
  const sidecar = edits.some((key) => key.startsWith("container "))
    ? " A container can be a static pod of its own."
    : "";
  return `Put the change ${place} and apply that, or undo it.${sidecar}`;
}

/** Returns the edited files that can be kept, and refuses if a rollout would overwrite an edit. Changes nothing. */
export async function editedFiles(session: Session, node: ClusterNode, call: Call): Promise<string[]> {
  const { record } = session;
  const { name } = node;
  const parts = partsOf(record, node);
  const reading = script("Reading its files", settledFilesScript, CONFIG, ...parts.flatMap(pathsOf));
  const found = filesIn(await exec(session, name, reading, call));
  const write = (config: string): Promise<Files> =>
    wouldWrite(session, name, config, [...phasesOf(record, node), "kubelet-start"], call);
  const config = await configOf(session, node, found, call);
  // A damaged or missing configuration is no error, since a rollout is how the node gets a new one.
  const earlier = await (config === undefined ? undefined : write(config).catch(ifCommandFailed));
  // Defaults differ between kubeadm minors. If another minor wrote the files, only additions are sure to be edits.
  const version = config?.match(/^"?kubernetesVersion"?: "?(v[\d.]+)/m)?.[1];
  const unsure = !earlier || !version || minorOf(version) !== minorOf(found.get("kubeadm") ?? "");

  let next: Files | undefined;
  const kept: string[] = [];
  for (const part of parts) {
    const present = settingsIn(session, found, part);
    const written = (earlier && settingsIn(session, earlier, part)) ?? NOTHING;
    if (!present || editsIn({ written, present, wanted: written }).length === 0) continue;
    next ??= await write(unpatchedConfig(record, node, session.machine(name)));
    // kubeadm normalises some values, such as `5m` to `5m0s`, so the spec's own spelling counts as wanted too.
    const asGiven = part === "kubelet" ? kubeletSettings(record.spec.kubeadm?.kubeletConfiguration ?? {}) : NOTHING;
    const same = [...asGiven].filter(([key, value]) => present.get(key) === value);
    const versions = { written, present, wanted: new Map([...(settingsIn(session, next, part) ?? []), ...same]) };
    const isAdded = (key: string): boolean =>
      !written.has(key) && !versions.wanted.has(key) && !key.startsWith("--experimental-");
    const edits = editsIn(versions).filter((key) => !unsure || isAdded(key));
    if (edits.length === 0) continue;
    if (record.roll?.from || record.roll?.unsurveyed || !hasWantedChanges(versions))
      throw refusal(
        "edited-by-hand",
        `${part === "kubelet" ? "The kubelet's files in /var/lib/kubelet" : manifestPath(part)} on ${name} must be written again, which would undo an edit: ${edits.map((key) => describeEdit(key, versions)).join("; ")}`,
        hintFor(record, name, part, edits),
      );
    kept.push(...pathsOf(part).filter((path) => found.has(basename(path))));
  }
  return kept;
}

function ifCommandFailed(error: unknown): undefined {
  if (problemOf(error).code !== "command-failed") throw error;
}

export async function checkEdits(session: Session, node: ClusterNode, call: Call): Promise<void> {
  const kept = await editedFiles(session, node, call);
  if (kept.length > 0) call.progress(`keeps the edits in ${kept.join(", ")}`);
}

/** Runs the plan's `edits.check` steps early, so that the request is refused and does not fail halfway. */
export async function assertPlanKeepsEdits(session: Session, steps: readonly Step[], call: Call): Promise<void> {
  const names = steps.flatMap(({ type, node }) => (type === "edits.check" ? [node] : []));
  const nodes = nodesIn(session.record).filter(({ name }) => names.includes(name));
  await pLimit(MACHINES_AT_ONCE).map(nodes, (node) => editedFiles(session, node, call));
}

/** Describes the edits that a recovery would undo. A node that cannot be read is skipped, so it blocks no recovery. */
export async function editsLost(session: Session, call: Call): Promise<string | undefined> {
  const running = nodesIn(session.record).filter(({ name, leaving }) => session.isRunning(name) && !leaving);
  const isEdited = await pLimit(MACHINES_AT_ONCE).map(running, (node) =>
    editedFiles(session, node, call).then(
      (paths) => paths.length > 0,
      (error: unknown) => problemOf(error).code === "edited-by-hand",
    ),
  );
  const names = running.flatMap(({ name }, index) => (isEdited[index] ? name : [])).join(", ");
  return names
    ? `The static pods' manifests or the kubelet's files on ${names} lose what was edited by hand`
    : undefined;
}

export const userKubeletFlags = async (session: Session, node: string, call: Call): Promise<Flag[]> =>
  userFlagsIn(await readIfThere(session, node, KUBELET_FLAGS, call));
