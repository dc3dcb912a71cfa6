// The steps of a repair that replace nothing.
import { type Call, capture, waitFor } from "@quorate/sdk/internal";
import { freeSpace } from "../../clients/etcd/space.ts";
import { describeMember, hexId } from "../../cluster/quorum.ts";
import { type ClusterNode, serversIn } from "../../cluster/record.ts";
import { removeMember } from "../../kubeadm/removal.ts";
import { anyVoter } from "../../kubeadm/server.ts";
import type { Session } from "../../session/session.ts";

/** Whether that helps is for the next look to say. */
export async function tryStartServices({ fleet }: Session, { name }: ClusterNode, call: Call): Promise<void> {
  await capture(fleet, name, { argv: ["systemctl", "start", "--no-block", "containerd", "kubelet"] }, call).catch(() =>
    call.signal.throwIfAborted(),
  );
}

export function freeDatabase(session: Session, call: Call): Promise<void> {
  const running = serversIn(session.record).filter(({ name }) => session.isRunning(name));
  return freeSpace(new Map(running.map(({ name }) => [name, session.etcd(name)])), call);
}

export async function removeStaleMembers(session: Session, call: Call): Promise<void> {
  const ids = session.record.operation.intent?.members ?? [];
  const members = await waitFor("etcd to list its members", call, async () =>
    (await anyVoter(session, call.signal)).members("agreed", call.signal),
  );
  for (const member of members.filter((each) => ids.includes(hexId(each))))
    await removeMember(session, { name: describeMember(member), peerUrl: member.peerUrl }, call);
}
