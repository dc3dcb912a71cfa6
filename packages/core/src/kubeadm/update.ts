// Updates a joined node in place to match the record, or rolls that update back.

import { type Call, failure, installFiles, within } from "@quorate/sdk/internal";
import semver from "semver";
import { currentMarks } from "../cluster/digests.ts";
import type { ClusterNode } from "../cluster/record-access.ts";
import { required } from "../cluster/record-access.ts";
import { nodeUpdateKept, nodeUpdateStarted } from "../cluster/transitions/rollout.ts";
import { bypassBalancer } from "../endpoint/endpoint.ts";
import { stepDown } from "../node/halt.ts";
import { copyFiles, recordPaths } from "../node/install.ts";
import { AUDIT_FOLDER } from "../node/paths.ts";
import { startServices } from "../node/power.ts";
import { hasOwnRuntime, installBinaries, KUBERNETES_PROGRAMS } from "../node/upgrade.ts";
import { UNLESS_OPENED, whyEtcdStays } from "../plan/rollback.ts";
import { lacksUpgrade } from "../plan/rollout.ts";
import type { StepCall } from "../session/action.ts";
import type { Session } from "../session/session.ts";
import { change, etcdDataFolder, exec, readFacts, script } from "../session/shell.ts";
import backupScript from "./backup-files.sh";
import { configFiles } from "./config.ts";
import { credentialFiles } from "./credentials.ts";
import { editedFiles, phasesOf, userKubeletFlags } from "./hand-edits.ts";
import { hardening, register } from "./node.ts";
import { CONFIG, KUBELET_CERTIFICATE, KUBERNETES, PATCHES, SECURITY, SIGNING_CA } from "./paths.ts";
import rewriteScript from "./rewrite.sh";

const HALTED_WITHIN_MS = 2 * 60_000;

const WRITTEN_BY_KUBEADM = [
  `${KUBERNETES}/manifests`,
  ...["config.yaml", "instance-config.yaml", "kubeadm-flags.env", "pki"].map((name) => `/var/lib/kubelet/${name}`),
];
const ALSO_CHANGED = [PATCHES, SECURITY, SIGNING_CA, "/etc/quorate/marks/files", "/etc/quorate/marks/binaries"];

/**
 * Runs `work` with the kubelet stopped: a running one would wait minutes for the API server that it has just ended
 * before it acted on a changed manifest. This cannot be cancelled, since the node would stay halted.
 */
function whileHalted(session: Session, node: ClusterNode, call: Call, work: (call: Call) => Promise<void>) {
  return within(HALTED_WITHIN_MS * session.timeoutScale, undefined, async (signal) => {
    const uncancellable = { ...call, signal };
    await stepDown(session, node, uncancellable);
    await work(uncancellable);
    await startServices(session, node.name, uncancellable);
  });
}

/** Fails for a node with a later Kubernetes than the record's, which kubeadm would downgrade. */
async function assertNotAhead(session: Session, { name }: ClusterNode, call: Call): Promise<void> {
  const { record } = session;
  const has = (await exec(session, name, { argv: ["kubeadm", "version", "-o", "short"] }, call)).trim();
  if (semver.gt(has, required(record, "platform").kubernetes))
    throw failure(
      "version-mismatch",
      `${name} has Kubernetes ${has}, and would go back to ${record.platform?.kubernetes}`,
      `If it was upgraded by hand, run \`quorate upgrade ${record.name} --kubernetes-version ${has}\`.`,
    );
}

export async function updateNode(session: Session, node: ClusterNode, call: Call): Promise<void> {
  const sources = await session.sources(call);
  await assertNotAhead(session, node, call);
  const marks = session.record.roll?.from ? (await readFacts(session, node.name, call)).marks : undefined;
  const upgrades = marks && lacksUpgrade(session.record, marks);
  // An interrupted upgrade has found no edits already, and the new kubeadm would take the old one's defaults for some.
  const isChecked = marks?.rolling && !upgrades;
  const [kept, kubeletFlags] = await Promise.all([
    isChecked ? [] : editedFiles(session, node, call),
    userKubeletFlags(session, node.name, call),
  ]);
  await session.commit(nodeUpdateStarted());
  const { record } = session;
  const { name, role } = node;
  const machine = session.machine(name);
  const files = [
    ...(await credentialFiles(record, node, machine, role === "server")),
    ...configFiles(record, node, machine, kubeletFlags),
  ];
  const paths = [...[...files, ...sources.files[role]].map(({ path }) => path), ...WRITTEN_BY_KUBEADM, ...ALSO_CHANGED];
  const keep = script("Keeping its files", backupScript, "keep", ...paths, ...(upgrades ? KUBERNETES_PROGRAMS : []));
  await change(session, name, { ...keep, mark: "rolling" }, call);
  await copyFiles(session, node, call);
  // A host's ledger has only the paths that Quorate knew of when it installed the host.
  if (record.borrowed && !node.handBuilt && role === "server") await recordPaths(session, name, [AUDIT_FOLDER], call);

  if (record.shortcut && role === "server") await bypassBalancer(session, name, call);

  const { first, current } = KUBELET_CERTIFICATE;
  const args = [CONFIG, first, current, kept.join(" "), ...phasesOf(record, node)];
  const rewrite = script("Writing its configuration", rewriteScript, ...args);
  await whileHalted(session, node, call, async (uncancellable) => {
    if (upgrades) await installBinaries(session, name, uncancellable, hasOwnRuntime(record, node));
    await change(session, name, { argv: ["rm", "-rf", PATCHES, SECURITY, SIGNING_CA] }, uncancellable);
    await change(session, name, await installFiles(files, rewrite), uncancellable);
  });
}

export async function keepUpdate(session: Session, node: ClusterNode, call: Call): Promise<void> {
  await session.commit(nodeUpdateKept());
  await register(session, node, call);
  await change(session, node.name, hardening(session.record, node), call);
  const marks = Object.entries(currentMarks(session.record, node.role)).flat();
  await change(session, node.name, script("Dropping its earlier files", backupScript, "drop", ...marks), call);
}

/** Only a halted node can tell for sure whether its new etcd has opened the data, since that may start at any moment. */
export function rollBackNode(session: Session, node: ClusterNode, call: StepCall): Promise<void> {
  const { name } = node;
  const opened = script("Reading etcd's data", backupScript, "opened", etcdDataFolder(session.record.spec));
  return whileHalted(session, node, call, async (uncancellable) => {
    if (call.step.detail === UNLESS_OPENED && (await exec(session, name, opened, uncancellable))) {
      await startServices(session, name, uncancellable);
      throw failure("etcd-version", `the new etcd has opened the data on ${name}, and ${whyEtcdStays(session.record)}`);
    }
    await change(session, name, script("Restoring its earlier files", backupScript, "restore"), uncancellable);
  });
}
