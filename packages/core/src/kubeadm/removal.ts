// The steps that remove a node.

import { type Call, messageOf, waitFor, within } from "@quorate/sdk/internal";
import { leaveEtcd } from "../clients/etcd/leave.ts";
import { drainNode } from "../clients/kube/drain.ts";
import { removeNode } from "../clients/kube/nodes.ts";
import { peerUrl } from "../cluster/addresses.ts";
import { UPGRADING } from "../cluster/labels.ts";
import { rejoinsOnSameHost } from "../cluster/membership.ts";
import type { ClusterNode } from "../cluster/record-access.ts";
import { nodesIn, serversIn } from "../cluster/record-access.ts";
import { nodeParked, nodeRemoved, removalCommitted } from "../cluster/transitions/nodes.ts";
import { configureBalancer } from "../endpoint/balancer.ts";
import { publishEndpoint } from "../endpoint/endpoint.ts";
import type { Forwards } from "../endpoint/forwards.ts";
import { resetHost } from "../node/reset.ts";
import type { StepCall } from "../session/action.ts";
import type { Session } from "../session/session.ts";
import { change, script } from "../session/shell.ts";
import { register } from "./node.ts";
import retireScript from "./retire.sh";
import { anyVoter } from "./server.ts";

const API_ENDS_WITHIN_MS = 10_000;

/** A node that is not being removed is drained for an upgrade, and gets a taint that says so. */
export async function drain(session: Session, node: ClusterNode, call: Call): Promise<void> {
  await register(session, node, call, node.leaving ? [] : [UPGRADING]);
  const anyKube = () => session.anyKube(call.signal);
  await drainNode(anyKube, node.name, !node.leaving, call, session.record.excused?.includes("DNS"));
}

export async function leaveEndpoint(
  session: Session,
  node: ClusterNode,
  call: Call,
  forwards: Forwards,
): Promise<void> {
  await session.commit(removalCommitted(node.name));
  await publishEndpoint(session, call);
  const others = nodesIn(session.record).filter(
    (other) => other.name !== node.name && other.ip && session.isRunning(other.name),
  );
  await Promise.all(others.map((other) => configureBalancer(session, other, call)));
  if (session.record.access === "forwarded") await forwards.open(session.record);
  if (!session.isRunning(node.name)) return;

  // An API server that shuts down gracefully takes itself out of the `kubernetes` Service and any load balancer.
  await change(session, node.name, script("Stopping the control plane", retireScript), call);
  const ended = (): Promise<void> =>
    session
      .kube(node.name)
      .assertReady(call.signal)
      .then(
        () => Promise.reject(new Error("it is still ready")),
        () => undefined,
      );
  await within(API_ENDS_WITHIN_MS * session.timeoutScale, call.signal, (signal) =>
    waitFor("its API server to end", { ...call, signal }, ended),
  ).catch(() => call.signal.throwIfAborted());
}

export async function removeMember(
  session: Session,
  { name, peerUrl: url }: Pick<ClusterNode, "name" | "peerUrl">,
  call: Call,
): Promise<void> {
  const other = () => anyVoter(session, call.signal);
  const clientOf = (member: { peerUrl: string }) => {
    const server = serversIn(session.record).find(
      ({ name }) => session.isRunning(name) && peerUrl(session.machine(name).address) === member.peerUrl,
    );
    return server && session.etcd(server.name);
  };
  // A member's peer URL is stored before it is added to etcd, so a node without one was never a member.
  if (url) await leaveEtcd({ name, peerUrl: url, other, clientOf }, call);
}

export async function stopKubelet(session: Session, node: ClusterNode, call: Call): Promise<void> {
  await session.commit(removalCommitted(node.name));
  await change(session, node.name, { argv: ["systemctl", "--quiet", "disable", "--now", "kubelet"] }, call);
}

export async function deleteNode(session: Session, node: ClusterNode, call: Call): Promise<void> {
  await session.commit(removalCommitted(node.name));
  await waitFor(`the API to delete the Node ${node.name}`, call, async () =>
    removeNode(await session.anyKube(call.signal), node.name, call.signal),
  );
}

export async function releaseNode(session: Session, node: ClusterNode, call: StepCall): Promise<void> {
  const { name } = node;
  await session.commit(removalCommitted(node.name));
  if (!session.record.borrowed) await session.fleet.release([name], call);
  else if (session.isRunning(name)) await resetHost(session, name, call);
  else if (session.machines.has(name) && rejoinsOnSameHost(session.record, node))
    return session.commit(nodeParked(name));
  else if (session.machines.has(name)) {
    const keys = node.role === "server" ? ", the cluster's CA keys included" : "";
    call.warn(
      `${name} has left, but keeps all its files${keys}. When it is back, run /etc/quorate/uninstall on it, and delete its Node if that has returned. ${messageOf(session.machine(name).why)}`,
    );
  }
  // A machine that was down when its Node was deleted may have come up since, and registered again.
  await session
    .anyKube(call.signal)
    .then((kube) => removeNode(kube, name, call.signal))
    .catch(() => call.signal.throwIfAborted());
  await session.commit(nodeRemoved(name));
  session.forget(name);
}
