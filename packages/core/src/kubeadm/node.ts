// The steps that every node takes.
import {
  type Call,
  CTR,
  capture,
  type Invocation,
  installFiles,
  minorOf,
  type Taint,
  waitFor,
} from "@quorate/sdk/internal";
import { findNode, registerNode } from "../clients/kube/nodes.ts";
import { configurationDigest, credentialsDigest } from "../cluster/digests.ts";
import { wantedLabels } from "../cluster/labels.ts";
import type { KubeNode } from "../cluster/observation.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import type { ClusterNode } from "../cluster/record-access.ts";
import { required } from "../cluster/record-access.ts";
import { isOn } from "../cluster/security.ts";
import { lastError } from "../session/components.ts";
import type { Session } from "../session/session.ts";
import { change, componentsOn, etcdDataFolder, script } from "../session/shell.ts";
import { configFiles } from "./config.ts";
import { credentialFiles } from "./credentials.ts";
import { userKubeletFlags } from "./hand-edits.ts";
import hardenScript from "./harden.sh";
import { CONFIG, CRI_SOCKET, KUBELET_CERTIFICATE } from "./paths.ts";
import prepareScript from "./prepare.sh";
import startKubeletScript from "./start-kubelet.sh";
import unpackScript from "./unpack-images.sh";

export async function issueCertificates(session: Session, node: ClusterNode, call: Call): Promise<void> {
  const digest = credentialsDigest(session.record, node.role);
  const files = await credentialFiles(session.record, node, session.machine(node.name));
  await change(session, node.name, { ...(await installFiles(files)), mark: "certificates", digest }, call);
}

export async function prepare(session: Session, node: ClusterNode, call: Call): Promise<void> {
  const { record } = session;
  const kubeletFlags = node.handBuilt || record.rebuild ? await userKubeletFlags(session, node.name, call) : [];
  const files = configFiles(record, node, session.machine(node.name), kubeletFlags);
  const command = script(
    "Preparing kubeadm",
    prepareScript,
    CONFIG,
    required(record, "platform").kubernetes,
    node.role,
  );
  const digest = configurationDigest(record, node.role);
  await change(session, node.name, { ...(await installFiles(files, command)), mark: "prepared", digest }, call);
}

/** In the order in which a node needs them. */
const IMAGES = {
  server: ["pause", "etcd", "kube-apiserver", "kube-proxy", "kube-controller-manager", "kube-scheduler", "kube-router"],
  agent: ["pause", "kube-proxy", "kube-router"],
};

/** A node image holds its images packed, and containerd would otherwise unpack each only when its pod starts. */
export async function unpackImages(session: Session, { name, role }: ClusterNode, call: Call): Promise<void> {
  await capture(session.fleet, name, script("", CTR + unpackScript, ...IMAGES[role]), call);
}

export function startKubelet(session: Session, { name }: ClusterNode, call: Call): Promise<void> {
  const { first, current } = KUBELET_CERTIFICATE;
  const command = script("Starting the kubelet", startKubeletScript, CONFIG, first, current);
  return change(session, name, { ...command, mark: "kubelet" }, call);
}

/** Creates or updates the Node. The `extra` taints last until the next call. */
export function register(session: Session, node: ClusterNode, call: Call, extra: readonly Taint[] = []): Promise<void> {
  const { record } = session;
  // Before 1.34, kubeadm keeps a node's CRI socket in this annotation rather than on the machine.
  const older = minorOf(required(record, "platform").kubernetes) < 34;
  const annotations: Record<string, string> = older ? { "kubeadm.alpha.kubernetes.io/cri-socket": CRI_SOCKET } : {};
  const { labels, taints } = wantedLabels(record.spec, node);
  const wanted = { name: node.name, podCIDR: node.podCIDR, annotations, labels, taints: [...taints, ...extra] };
  return waitFor(
    `the API to take the Node ${node.name}`,
    call,
    async () => registerNode(await session.anyKube(call.signal), wanted, call.signal),
    { everyMs: 200 * session.timeoutScale },
  );
}

export function awaitNode(
  session: Session,
  { name }: ClusterNode,
  enough: readonly KubeNode["condition"][],
  call: Call,
): Promise<void> {
  const probe = async (): Promise<void> => {
    const node = await findNode(await session.anyKube(call.signal), name, call.signal);
    if (!node || !enough.includes(node.condition)) throw new Error(node?.message ?? "it has no Node");
  };
  return waitFor(`the Node ${name} to be Ready`, call, probe, {
    everyMs: 300 * session.timeoutScale,
    explain: (signal) => lastError(session, name, "kubelet", signal),
  });
}

/** For a node whose kubelet and etcd have their files. */
export function hardening(record: ClusterRecord, node: ClusterNode): Invocation {
  const data = componentsOn(record.spec, node).includes("etcd") ? [etcdDataFolder(record.spec)] : [];
  return isOn(record, "harden") ? script("Setting files' modes", hardenScript, ...data) : { argv: ["true"] };
}

export const finish = (session: Session, node: ClusterNode, call: Call): Promise<void> =>
  change(session, node.name, { ...hardening(session.record, node), mark: "joined" }, call);
