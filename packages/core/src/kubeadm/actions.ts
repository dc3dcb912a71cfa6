// The steps in which a node joins, is updated, and leaves.

import { spreadDnsPods } from "../clients/kube/dns-pods.ts";
import { serverPromoted } from "../cluster/transitions/nodes.ts";
import { pkiCreated } from "../cluster/transitions/setup.ts";
import type { Forwards } from "../endpoint/forwards.ts";
import type { Bundles } from "../node/bundles.ts";
import { startServices } from "../node/power.ts";
import { checkExternalEtcd } from "../observe/external-etcd.ts";
import { awaitDns, awaitServices } from "../observe/services.ts";
import { createPki } from "../pki/authorities.ts";
import type { ActionTable } from "../session/action.ts";
import { byName } from "../session/action.ts";
import { awaitComponent } from "../session/components.ts";
import { readUserCAs } from "../session/sources.ts";
import { checkEdits } from "./hand-edits.ts";
import { awaitNode, finish, issueCertificates, prepare, register, startKubelet, unpackImages } from "./node.ts";
import { awaitDnsPods, install } from "./phases.ts";
import { readVersions } from "./platform.ts";
import { deleteNode, drain, leaveEndpoint, releaseNode, removeMember, stopKubelet } from "./removal.ts";
import {
  awaitServer,
  initialiseEtcd,
  joinServer,
  reconnectKubelet,
  startApiServer,
  startControllers,
  startEtcd,
} from "./server.ts";
import { restoreSetup } from "./setup.ts";
import { tryEtcd } from "./try-etcd.ts";
import { keepUpdate, rollBackNode, updateNode } from "./update.ts";
import { awaitControlPlane, awaitRestartedNode } from "./wait-ready.ts";

export const kubeadmActions = ({ bundles, forwards }: { bundles: Bundles; forwards: Forwards }): ActionTable => ({
  async "pki.create"(session) {
    const { spec } = session.record;
    await session.commit(pkiCreated(await createPki(spec, await readUserCAs(spec))));
  },
  async "machine.ensure"(session, node, call) {
    const existed = session.machines.has(node.name);
    session.remember(await session.fleet.ensure(node.name, call));
    if (!existed) return;
    await startServices(session, node.name, call);
    await restoreSetup(session, node, bundles, call);
  },
  "setup.restore": (session, node, call) => restoreSetup(session, node, bundles, call),
  "versions.read": byName(readVersions),
  "certificates.issue": issueCertificates,
  "kubeadm.configure": prepare,
  "images.unpack": unpackImages,
  "kubelet.start": startKubelet,
  "kubelet.restart": reconnectKubelet,
  "etcd.init": initialiseEtcd,
  "etcd.start": startEtcd,
  "etcd.join": joinServer,
  // With an external etcd, a server's `voted` means that its API server may start.
  async "etcd.check-external"(session, { name }, call) {
    await checkExternalEtcd(session, name, call);
    await session.commit(serverPromoted(name));
  },
  "api.start": startApiServer,
  "controllers.start": startControllers,
  "node.register": register,
  "node.finish": finish,

  "kubeadm.upload-config": (session, call) => install(session, "configuration", call),
  "kubeadm.join-rules": (session, call) => install(session, "join rules", call),
  "kube-proxy.install": (session, call) => install(session, "kube-proxy", call),
  "dns.install": (session, call) => install(session, "dns", call),
  "dns.spread": async (session, { signal }) => spreadDnsPods(await session.anyKube(signal), signal),

  "kubelet.wait": (session, { name }, call) => awaitComponent(session, name, "kubelet", call),
  "server.wait": awaitServer,
  "control-plane.wait": awaitControlPlane,
  "node.wait-reported": (session, node, call) => awaitNode(session, node, ["no-network", "ready"], call),
  "node.wait": (session, node, call) => awaitNode(session, node, ["ready"], call),
  "node.wait-restarted": awaitRestartedNode,
  "services.wait": byName(awaitServices),
  "dns.wait": awaitDnsPods,
  "dns.check": byName(awaitDns),

  "edits.check": checkEdits,
  "etcd.try": tryEtcd,
  "node.update": updateNode,
  "update.keep": keepUpdate,
  "update.roll-back": rollBackNode,

  "node.drain": drain,
  "endpoint.leave": (session, node, call) => leaveEndpoint(session, node, call, forwards),
  "etcd.leave": removeMember,
  "kubelet.stop": stopKubelet,
  "node.delete": deleteNode,
  "machine.release": releaseNode,
});
