// The steps that recreate etcd from a snapshot or from a surviving member's data.

import type { Readable } from "node:stream";
import { type Call, type Endpoint, failure, messageOf, problemOf, waitFor } from "@quorate/sdk/internal";
import { ifNotFound, type KubeClient, MERGE_PATCH } from "../../clients/kube/client.ts";
import { listNodes, removeNode } from "../../clients/kube/nodes.ts";
import { renewTokenSecrets } from "../../clients/kube/secrets.ts";
import { peerUrl } from "../../cluster/addresses.ts";
import { wasRegistered } from "../../cluster/labels.ts";
import type { ClusterRecord } from "../../cluster/record.ts";
import type { ClusterNode } from "../../cluster/record-access.ts";
import { required, serversIn } from "../../cluster/record-access.ts";
import {
  etcdRestored,
  machineAbandoned,
  recoveryCommitted,
  recoveryFinished,
  revisionChosen,
} from "../../cluster/transitions/recovery.ts";
import type { Services } from "../../engine/services.ts";
import { offlineEtcd } from "../../kubeadm/offline-etcd.ts";
import { haltControlPlane } from "../../node/halt.ts";
import type { ActionTable, StepCall } from "../../session/action.ts";
import type { Session } from "../../session/session.ts";
import { change, etcdDataFolder, exec, locked, script } from "../../session/shell.ts";
import { distributeCAs } from "../rollout/publish.ts";
import pruneScript from "./prune-kept.sh";
import receiveScript from "./receive.sh";
import restoreScript from "./restore-etcd.sh";
import revisionScript from "./revision.sh";
import setAsideScript from "./set-aside.sh";
import tryToolsScript from "./try-tools.sh";
import unjoinScript from "./unjoin.sh";

/** No etcd writes this fast, so a revision taken from the clock is above any that a client has seen. */
const REVISIONS_PER_MS = 100;
/** The ConfigMaps in which kubeadm writes the endpoint. */
const ENDPOINT_CONFIG_MAPS = [
  "kube-system/configmaps/kube-proxy",
  "kube-system/configmaps/kubeadm-config",
  "kube-public/configmaps/cluster-info",
];

const keptFolder = (record: ClusterRecord): string =>
  `${etcdDataFolder(record.spec)}/kept-${required(record, "rebuild").id}`;
const snapshotFile = (record: ClusterRecord): string => `${etcdDataFolder(record.spec)}/snapshot.db`;

async function revisionOf(session: Session, server: string, file: string, call: Call): Promise<number> {
  const command = await offlineEtcd(session, call, "Reading etcd's data", revisionScript, file);
  return Number(await exec(session, server, locked(command), call));
}

const lacksTools = (error: unknown): boolean => messageOf(error).includes("has no etcdutl");

const TOOLS_HINT =
  "Give the servers any image of that minor of etcd that has etcdutl: by `quorate image load`, by `ctr -n k8s.io images import`, or through a mirror in `registries`.";

/** Outside a recovery it only warns, since the cluster runs without the tools, and its snapshots are sound. */
async function tryTools(session: Session, { name }: ClusterNode, call: StepCall): Promise<void> {
  const command = await offlineEtcd(session, call, "Trying etcd's tools", tryToolsScript);
  await exec(session, name, command, call).catch((error: unknown) => {
    if (problemOf(error).code !== "command-failed") throw error;
    if (session.record.rebuild)
      throw lacksTools(error) ? failure("command-failed", messageOf(error), TOOLS_HINT) : error;
    call.warn(`A restore or a recovery would fail. ${messageOf(error)}.${lacksTools(error) ? ` ${TOOLS_HINT}` : ""}`);
  });
}

async function abandon(session: Session, { name }: ClusterNode, call: Call): Promise<void> {
  await session.commit(recoveryCommitted());
  await session.fleet.release([name], call);
  session.forget(name);
  await session.commit(machineAbandoned(name));
}

async function loadSnapshot(session: Session, { name }: ClusterNode, input: Readable, call: Call): Promise<void> {
  const command = script("Receiving the snapshot", receiveScript, snapshotFile(session.record));
  await change(session, name, { ...command, input }, call).finally(() => input.destroy());
  call.progress(`has revision ${await revisionOf(session, name, snapshotFile(session.record), call)}`);
}

async function halt(session: Session, { name }: ClusterNode, call: Call): Promise<void> {
  await session.commit(recoveryCommitted());
  await haltControlPlane(session, name, call);
  await change(session, name, script("Removing the manifests", unjoinScript), call);
}

async function newestSurvivingMember(session: Session, call: Call): Promise<string> {
  const { lost, rival: newer } = required(session.record, "rebuild");
  const candidates = serversIn(session.record).filter(
    ({ name, voted }) => voted && !lost.includes(name) && session.isRunning(name),
  );
  const causes: string[] = [];
  const read = candidates.map(({ name }) =>
    revisionOf(session, name, `${etcdDataFolder(session.record.spec)}/member/snap/db`, call).then(
      (revision) => [{ name, revision }],
      (error: unknown) => {
        // Skip only unreadable data. A server that could not be asked may have the newest.
        if (problemOf(error).code !== "command-failed") throw error;
        if (lacksTools(error)) throw failure("command-failed", messageOf(error), TOOLS_HINT);
        causes.push(messageOf(error));
        return [];
      },
    ),
  );
  const members = (await Promise.all(read)).flat().sort((a, b) => b.revision - a.revision);
  if (!members[0])
    throw failure(
      "no-survivor",
      `No server's data can be read: ${causes.join("; ") || "none is left"}`,
      `Recover from a snapshot instead: see \`quorate snapshot list ${session.record.name}\`, and add --snapshot.`,
    );
  call.progress(members.map(({ name, revision }) => `${name} has revision ${revision}`).join(", "));
  if (newer && newer.revision > members[0].revision)
    throw failure(
      "stale-survivor",
      `The snapshot ${newer.id} has revision ${newer.revision}, and so is newer than any server's data`,
      `Run \`quorate recover ${session.record.name} --snapshot ${newer.id}\`, or remove that snapshot.`,
    );
  return members[0].name;
}

/** The data gets a new cluster id, so that no old member can ever talk to the new ones. */
async function restoreEtcd(session: Session, call: Call): Promise<void> {
  const { record } = session;
  const recovery = required(record, "rebuild");
  const first = recovery.snapshot ? record.seed : await newestSurvivingMember(session, call);
  const url = peerUrl(session.machine(first).address);
  const revision = recovery.revision ?? Date.now() * REVISIONS_PER_MS;
  await session.commit(revisionChosen(revision));
  const args = [first, url, `${record.id}-${recovery.id}`, keptFolder(record), String(revision)];
  const snapshot = recovery.snapshot ? snapshotFile(record) : "";
  const command = await offlineEtcd(session, call, "Restoring etcd", restoreScript, ...args, snapshot);
  await change(session, first, { ...command, mark: "restored", digest: recovery.id }, call);
  await change(session, first, { argv: ["rm", "-f", snapshotFile(record)] }, call);
  await session.commit(etcdRestored(first, url));
}

function setDataAside(session: Session, { name }: ClusterNode, call: Call): Promise<void> {
  const folders = [etcdDataFolder(session.record.spec), keptFolder(session.record)];
  return change(session, name, script("Setting etcd's data aside", setAsideScript, ...folders), call);
}

async function moveEndpoint(kube: KubeClient, from: Endpoint, to: Endpoint, signal: AbortSignal): Promise<void> {
  const [old, present] = [`${from.host}:${from.port}`, `${to.host}:${to.port}`];
  if (old === present) return;
  for (const path of ENDPOINT_CONFIG_MAPS.map((each) => `/api/v1/namespaces/${each}`)) {
    const found = await kube.get<{ data: object }>(path, signal).catch(ifNotFound);
    if (!found) continue;
    const body = JSON.stringify({ data: found.data }).replace(/[\w.-]+:\d+/g, (at) => (at === old ? present : at));
    await kube.send({ method: "PATCH", path, contentType: MERGE_PATCH, body }, signal);
  }
}

/** Removes all but the newest copy of etcd's old data, since the copies hold Secrets that were deleted later. */
async function pruneCopies(session: Session, call: StepCall): Promise<void> {
  const { record } = session;
  const { renewed = [] } = required(record, "rebuild");
  const servers = serversIn(record).flatMap(({ name }) =>
    session.isRunning(name) && !renewed.includes(name) ? name : [],
  );
  const prune = script("Removing older copies of etcd's data", pruneScript, etcdDataFolder(record.spec));
  await Promise.all(servers.map((name) => change(session, name, prune, call)));
  if (servers.length > 0)
    call.warn(
      `The earlier data, with its Secrets, stays in ${keptFolder(record)} on ${servers.join(", ")}, until you remove it or restore again.`,
    );
}

/** The restored data has the Nodes, grants, endpoint and CAs of its own time. This brings them in line with the record. */
async function forgetLostNodes(session: Session, access: Services["access"], call: StepCall): Promise<void> {
  const { record } = session;
  const { renewed = [], before, otherTrust } = required(record, "rebuild");
  const blocks = new Map(record.nodes.map(({ name, podCIDR }) => [name, podCIDR]));
  await waitFor("the API to delete the lost Nodes", call, async () => {
    const kube = await session.anyKube(call.signal);
    const ended = await access.endUnknown(record, kube, call.signal);
    if (ended.length > 0)
      call.warn(`Grants that are revoked, or that another daemon made, do not come back: ${ended.join(", ")}.`);
    if (before.endpoint) await moveEndpoint(kube, before.endpoint, required(record, "endpoint"), call.signal);
    if (otherTrust) {
      await renewTokenSecrets(kube, call.signal);
      await distributeCAs(session, kube, call.signal);
    }
    const ours = [...(await listNodes(kube, call.signal)).values()].filter(wasRegistered);
    const outdated = ours.filter(({ name, podCIDR }) => blocks.get(name) !== podCIDR).map(({ name }) => name);
    for (const name of new Set([...renewed, ...outdated])) await removeNode(kube, name, call.signal);
  });
  await pruneCopies(session, call);
  await session.commit(recoveryFinished());
}

export const recoveryActions = ({ snapshots, access }: Services): ActionTable => ({
  "etcd.check-tools": tryTools,
  async "snapshot.load"(session, node, call) {
    const snapshot = await snapshots.open(session.record.name, required(session.record, "rebuild").snapshot ?? "");
    await loadSnapshot(session, node, await snapshot.database(), call);
  },
  "machine.abandon": abandon,
  "control-plane.remove": halt,
  "etcd.restore": restoreEtcd,
  "etcd.set-aside": setDataAside,
  "recovery.finish": (session, call) => forgetLostNodes(session, access, call),
});
