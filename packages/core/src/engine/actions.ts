// What each step of a plan does.

import { type Call, messageOf, ProblemError, problemOf } from "@quorate/sdk/internal";
import { spreadDnsPods } from "../clients/kube/dns-pods.ts";
import { applyManifests } from "../clients/kube/manifests.ts";
import { type ClusterNode, nodesIn, stored } from "../cluster/record.ts";
import { balance, restoreBalancer, stopBalancer } from "../endpoint/balancer.ts";
import { publishEndpoint, reachEndpoint } from "../endpoint/endpoint.ts";
import type { Forwards } from "../endpoint/forwards.ts";
import { switchEndpoint, tryNextEndpoint } from "../endpoint/move.ts";
import { publishPorts } from "../endpoint/ports.ts";
import { checkEdits } from "../kubeadm/hand-edits.ts";
import {
  awaitNode,
  finish,
  issueCertificates,
  prepare,
  register,
  startKubelet,
  unpackImages,
} from "../kubeadm/node.ts";
import { awaitDnsPods, install } from "../kubeadm/phases.ts";
import { readVersions } from "../kubeadm/platform.ts";
import {
  deleteNode,
  drain,
  leaveEndpoint,
  releaseNode,
  removeMember,
  stopKubelet,
  withdrawRoutes,
} from "../kubeadm/removal.ts";
import {
  awaitServer,
  initialiseEtcd,
  joinServer,
  reconnectKubelet,
  startApiServer,
  startControllers,
  startEtcd,
} from "../kubeadm/server.ts";
import { restoreSetup } from "../kubeadm/setup.ts";
import { keepUpdate, rollBackNode, updateNode } from "../kubeadm/update.ts";
import { awaitControlPlane, awaitRestartedNode } from "../kubeadm/wait-ready.ts";
import type { Bundles } from "../node/bundles.ts";
import { copyFiles, installBundle } from "../node/install.ts";
import { routePods } from "../node/pod-network.ts";
import { startServices } from "../node/power.ts";
import { setProxy } from "../node/proxy.ts";
import { installBinaries, stageBundle } from "../node/upgrade.ts";
import { recordBaseline } from "../observe/baseline.ts";
import { adoptExternalEtcd } from "../observe/external-etcd.ts";
import { awaitDns, awaitServices } from "../observe/services.ts";
import { claim } from "../operations/adopt/adopt.ts";
import {
  abandon,
  forgetLostNodes,
  halt,
  loadSnapshot,
  restoreEtcd,
  setDataAside,
  tryTools,
} from "../operations/recover/actions.ts";
import { freeDatabase, removeStaleMembers, tryStartServices } from "../operations/repair/actions.ts";
import { moveLeaderAway } from "../operations/rollout/downtime.ts";
import { publishSettings, restartPods } from "../operations/rollout/publish.ts";
import { verify } from "../operations/rollout/verify.ts";
import { createPki } from "../pki/authorities.ts";
import type { ClusterAction, NodeAction, Step } from "../plan/graph.ts";
import { awaitComponent } from "../session/components.ts";
import { setRegistries } from "../session/registry-files.ts";
import type { Session } from "../session/session.ts";
import { readUserCAs, type Sources } from "../session/sources.ts";
import type { Snapshots } from "../snapshots/snapshots.ts";

export interface Workplace {
  readonly sources: Sources;
  readonly forwards: Forwards;
  readonly bundles: Bundles;
  readonly snapshots: Snapshots;
  warn(message: string): void;
}

const CLUSTER_ACTIONS: Readonly<
  Record<ClusterAction, (session: Session, call: Call, workplace: Workplace) => Promise<void>>
> = {
  async "create authorities"(session) {
    const authorities = await createPki(session.record.spec, await readUserCAs(session.record.spec));
    await session.save((record) => ({ authorities, ...record }));
  },
  "publish the endpoint": publishEndpoint,
  "publish ports": publishPorts,
  "collect addresses": (session, call) => session.listMachines(call),
  "reach the endpoint": (session, call, { forwards, warn }) => reachEndpoint(session, forwards, call, warn),
  "upload the configuration": (session, call) => install(session, "configuration", call),
  "install join rules": (session, call) => install(session, "join rules", call),
  "install kube-proxy": (session, call) => install(session, "kube-proxy", call),
  async "apply manifests"(session, call, { sources }) {
    await applyManifests(() => session.anyKube(call.signal), sources.manifests, call);
    await session.save((record) => ({ ...record, manifestsDigest: sources.digests.manifests }));
  },
  "install DNS": (session, call) => install(session, "dns", call),
  "install storage": (session, call) => install(session, "storage", call),
  "spread DNS": async (session, { signal }) => spreadDnsPods(await session.anyKube(signal), signal),
  "await DNS": awaitDnsPods,
  "withdraw routes": withdrawRoutes,
  "free the database": freeDatabase,
  "remove stale members": removeStaleMembers,
  async "keep a snapshot"(session, call, { snapshots, warn }) {
    // It must not stand in the way of a recovery, and each server keeps its data anyway.
    await snapshots.take(session, "restore", call).then(
      ({ path }) => call.progress(`saved ${path}`),
      (error: unknown) =>
        call.signal.aborted
          ? Promise.reject(error)
          : warn(`No snapshot of the present data was taken: ${messageOf(error)}`),
    );
  },
  "restore etcd": restoreEtcd,
  "forget lost Nodes": (session, call, { warn }) => forgetLostNodes(session, call, warn),
  async "save a snapshot"(session, call, { snapshots }) {
    call.progress(`saved ${(await snapshots.take(session, "upgrade", call)).path}`);
  },
  "see what works": recordBaseline,
  "try the new endpoint": tryNextEndpoint,
  "switch the endpoint": switchEndpoint,
  "publish the settings": publishSettings,
  "restart the pods": restartPods,
  "end the roll": (session) => session.save((record) => ({ ...record, roll: undefined })),
};

const NODE_ACTIONS: Readonly<
  Record<NodeAction, (session: Session, node: ClusterNode, call: Call, workplace: Workplace) => Promise<void>>
> = {
  async boot(session, node, call, workplace) {
    const { name } = node;
    const existed = session.machines.has(name);
    session.remember(await session.fleet.ensure(name, call));
    if (!existed) return;
    await startServices(session, name, call);
    await restoreSetup(session, node, workplace, call);
  },
  install: (session, node, call, { bundles }) => installBundle(session, node, bundles, call),
  "set the proxy": (session, { name }, call) => setProxy(session, name, call),
  balance,
  "check etcd": adoptExternalEtcd,
  "read versions": (session, { name }, call) => readVersions(session, name, call),
  "issue certificates": issueCertificates,
  "copy files": (session, node, call, { sources }) => copyFiles(session, node, sources, call),
  "set up registries": (session, { name }, call, { sources: { registries, digests } }) =>
    setRegistries(session, name, { registries, digest: digests.registries }, call),
  prepare,
  "unpack images": unpackImages,
  "route pods": (session, { name }, call) => routePods(session, name, call),
  "initialise etcd": initialiseEtcd,
  "start etcd": startEtcd,
  "join etcd": joinServer,
  "start the kubelet": startKubelet,
  "reconnect the kubelet": reconnectKubelet,
  "start the API server": startApiServer,
  "start the controllers": startControllers,
  register: (session, node, call) => register(session, node, call),
  "await the server": awaitServer,
  "await the kubelet": (session, node, call) => awaitNode(session, node, ["no-network", "ready"], call),
  "await Ready": (session, node, call) => awaitNode(session, node, ["ready"], call),
  "await Services": (session, { name }, call) => awaitServices(session, name, call),
  "check DNS": (session, { name }, call) => awaitDns(session, name, call),
  finish,
  async "take a snapshot"(session, _node, call, { snapshots }) {
    if (session.record.operation.intent?.skipsSnapshot) return call.progress("skipped, as asked");
    const { path } = await snapshots.take(session, "removal", call).catch((error: unknown) => {
      const problem = problemOf(error);
      const hint = [problem.hint, "To remove the server with no snapshot, run this again with --no-snapshot."];
      throw call.signal.aborted ? error : new ProblemError({ ...problem, hint: hint.filter(Boolean).join("\n") });
    });
    call.progress(`saved ${path}`);
  },
  drain,
  "leave the endpoint": (session, node, call, { forwards }) => leaveEndpoint(session, node, call, forwards),
  "leave etcd": removeMember,
  "stop the kubelet": stopKubelet,
  "delete the Node": deleteNode,
  release: (session, node, call, { warn }) => releaseNode(session, node, call, warn),
  async "start its services"(session, node, call, workplace) {
    // A machine that is too broken for this must still get its verdict.
    await restoreSetup(session, node, workplace, call).catch((error: unknown) =>
      call.signal.aborted ? Promise.reject(error) : call.progress(messageOf(error)),
    );
    await tryStartServices(session, node, call);
  },
  "restore its setup": (session, node, call, workplace) => restoreSetup(session, node, workplace, call),
  async "load the snapshot"(session, node, call, { snapshots }) {
    const snapshot = await snapshots.open(session.record.name, stored(session.record, "rebuild").snapshot ?? "");
    await loadSnapshot(session, node, await snapshot.database(), call);
  },
  "try etcd's tools": tryTools,
  abandon,
  halt,
  "set its data aside": setDataAside,
  "stage the bundle": (session, node, call, { bundles }) => stageBundle(session, node, bundles, call),
  "install the binaries": (session, { name }, call) => installBinaries(session, name, call),
  "look for edits": checkEdits,
  "hand over": moveLeaderAway,
  "change over": (session, node, call, { sources }) => updateNode(session, node, sources, call),
  "await its kubelet": (session, { name }, call) => awaitComponent(session, name, "kubelet", call),
  "await the control plane": awaitControlPlane,
  "await its return": awaitRestartedNode,
  verify,
  "keep the change": keepUpdate,
  "restore its files": rollBackNode,
  "stop the balancer": stopBalancer,
  "restore its balancer": restoreBalancer,
  claim,
};

export function perform(step: Step, session: Session, call: Call, workplace: Workplace): Promise<void> {
  if (step.node === undefined) return CLUSTER_ACTIONS[step.title](session, call, workplace);
  const node = nodesIn(session.record).find(({ name }) => name === step.node);
  if (!node) throw new Error(`${session.record.name} has no node ${step.node}`);
  return NODE_ACTIONS[step.title](session, node, call, workplace);
}
