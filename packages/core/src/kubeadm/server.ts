// The steps that only servers take.

import { type Call, installFiles } from "@quorate/sdk/internal";
import type { EtcdClient } from "../clients/etcd/client.ts";
import { joinEtcd } from "../clients/etcd/join.ts";
import { peerUrl } from "../cluster/addresses.ts";
import type { Member } from "../cluster/quorum.ts";
import type { ClusterNode } from "../cluster/record-access.ts";
import { nodesIn } from "../cluster/record-access.ts";
import { etcdInitialised, learnerAnnounced, serverPromoted } from "../cluster/transitions/nodes.ts";
import { bypassBalancer } from "../endpoint/endpoint.ts";
import { awaitComponent } from "../session/components.ts";
import type { Session } from "../session/session.ts";
import { change, readFacts, script } from "../session/shell.ts";
import { etcdJoinConfig } from "./config.ts";
import { kubeletKubeconfig, ownApiUrl } from "./credentials.ts";
import initialiseScript from "./initialise-etcd.sh";
import { offlineEtcd } from "./offline-etcd.ts";
import { CONFIG } from "./paths.ts";
import releaseScript from "./release-manifests.sh";
import startEtcdScript from "./start-etcd.sh";

const CONTROLLERS = ["kube-controller-manager", "kube-scheduler"] as const;
const ETCD_MANIFEST = ["kubeadm", "init", "phase", "etcd", "local", "--config"];

async function assertVotes(etcd: EtcdClient, signal: AbortSignal): Promise<void> {
  const { isLearner, errors } = await etcd.status(signal);
  if (isLearner || errors.length > 0) throw new Error(errors.join(", ") || "it is still a learner");
}

export const anyVoter = async (session: Session, signal: AbortSignal): Promise<EtcdClient> =>
  session.etcd(await session.anyServer((server) => assertVotes(session.etcd(server), signal)));

const awaitVoter = (session: Session, name: string, call: Call): Promise<void> =>
  awaitComponent(session, name, "etcd", call, {
    check: () => assertVotes(session.etcd(name), call.signal),
    probablyListening: true,
  });

const awaitApi = (session: Session, name: string, call: Call): Promise<void> =>
  awaitComponent(session, name, "kube-apiserver", call, { check: () => session.kube(name).assertReady(call.signal) });

/** etcd serves this data only after the record says that it exists, so a retry can never create a second cluster. */
export async function initialiseEtcd(session: Session, { name }: ClusterNode, call: Call): Promise<void> {
  const { record } = session;
  if (name !== record.seed || record.rebuild || nodesIn(record).some(({ voted }) => voted))
    throw new Error(`${record.name}'s etcd was initialised before`);
  const url = peerUrl(session.machine(name).address);
  const command = await offlineEtcd(session, call, "Initialising etcd", initialiseScript, name, url, record.id);
  await change(session, name, command, call);
  await session.commit(etcdInitialised(name, url));
}

/** Waits only until etcd listens, since the API server's pod can start during etcd's election. */
export async function startEtcd(session: Session, { name }: ClusterNode, call: Call): Promise<void> {
  await change(session, name, script("Writing etcd's manifest", startEtcdScript, ...ETCD_MANIFEST, CONFIG), call);
  await awaitComponent(session, name, "etcd", call);
}

/**
 * A new member that is sent a snapshot keeps clients waiting for 7 s, as the answer to its own announcement is lost in
 * it. Its peer port answers at once, unless the user's flags close that to the daemon.
 */
const assertEtcdRuns = (session: Session, name: string, signal: AbortSignal): Promise<unknown> =>
  session
    .etcdPeerPort(name)
    .send({ method: "GET", path: "/version" }, signal)
    .catch(() => session.etcd(name).status(signal));

/** Ends when the member votes. The wait for it to serve clients is left to its API server's step. */
export async function joinServer(session: Session, node: ClusterNode, call: Call): Promise<void> {
  const { name } = node;
  const machine = session.machine(name);
  const url = peerUrl(machine.address);
  const assertRuns = async (): Promise<void> => void (await assertEtcdRuns(session, name, call.signal));
  const start = async (members: readonly Member[]): Promise<void> => {
    const input = etcdJoinConfig(session.record, { ...node, peerUrl: url }, machine, members);
    const command = { purpose: "Writing etcd's manifest", argv: [...ETCD_MANIFEST, "/dev/stdin"], input };
    await change(session, name, command, call);
    await awaitComponent(session, name, "etcd", call, { check: assertRuns });
  };

  await session.commit(learnerAnnounced(name, url));
  await joinEtcd(
    () => anyVoter(session, call.signal),
    { name, peerUrl: url, start, assertRuns, hasData: async () => (await readFacts(session, name, call)).etcdData },
    call,
  );
  await session.commit(serverPromoted(name));
}

/** As after `kubeadm join`, a server's kubelet uses that server's own API. It reads the file at its next start. */
export async function useOwnApi(session: Session, name: string, call: Call): Promise<void> {
  const kubeconfig = kubeletKubeconfig(session.record, name, ownApiUrl(session.machine(name).address));
  await change(session, name, await installFiles([kubeconfig]), call);
}

export async function startApiServer(session: Session, node: ClusterNode, call: Call): Promise<void> {
  const { name } = node;
  await change(session, name, script("Starting the API server", releaseScript, "kube-apiserver"), call);
  await awaitServer(session, node, call);
  if (session.record.shortcut) await bypassBalancer(session, name, call);
  if (name !== session.record.seed) await useOwnApi(session, name, call);
}

export async function awaitControllers(session: Session, name: string, call: Call): Promise<void> {
  for (const component of CONTROLLERS) await awaitComponent(session, name, component, call);
}

export async function startControllers(session: Session, { name }: ClusterNode, call: Call): Promise<void> {
  await change(session, name, script("Starting the controllers", releaseScript, ...CONTROLLERS), call);
  await awaitControllers(session, name, call);
}

/** A kubelet that started before its API server is backing off by now, and a restart is quicker than waiting. */
export const reconnectKubelet = (session: Session, { name }: ClusterNode, call: Call): Promise<void> =>
  change(session, name, { argv: ["systemctl", "restart", "kubelet"] }, call);

export async function awaitServer(session: Session, { name }: ClusterNode, call: Call): Promise<void> {
  if (!session.record.spec.etcd?.external) await awaitVoter(session, name, call);
  await awaitApi(session, name, call);
}
