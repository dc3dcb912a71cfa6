// The steps of a repair that replace nothing.

import { type Call, capture, messageOf, waitFor } from "@quorate/sdk/internal";
import { freeSpace } from "../../clients/etcd/space.ts";
import { describeMember, hexId } from "../../cluster/quorum.ts";
import { intentOf, serversIn } from "../../cluster/record-access.ts";
import type { Services } from "../../engine/services.ts";
import { removeMember } from "../../kubeadm/removal.ts";
import { anyVoter } from "../../kubeadm/server.ts";
import { restoreSetup } from "../../kubeadm/setup.ts";
import type { ActionTable } from "../../session/action.ts";
import type { Session } from "../../session/session.ts";
import type { Repairing } from "./preview.ts";

function freeDatabase(session: Session, call: Call): Promise<void> {
  const running = serversIn(session.record).filter(({ name }) => session.isRunning(name));
  return freeSpace(new Map(running.map(({ name }) => [name, session.etcd(name)])), call);
}

async function removeStaleMembers(session: Session, call: Call): Promise<void> {
  const ids = intentOf<Repairing>(session.record).members ?? [];
  const members = await waitFor("etcd to list its members", call, async () =>
    (await anyVoter(session, call.signal)).members("agreed", call.signal),
  );
  for (const member of members.filter((each) => ids.includes(hexId(each))))
    await removeMember(session, { name: describeMember(member), peerUrl: member.peerUrl }, call);
}

export const repairActions = ({ bundles }: Services): ActionTable => ({
  "etcd.compact": freeDatabase,
  "etcd.remove-stale": removeStaleMembers,
  // Never fails on a broken machine: the next observation shows whether it has helped.
  async "runtime.start"(session, node, call) {
    // A state folder that cannot be read is no fault of the node's, and so does fail the step.
    await session.sources(call);
    await restoreSetup(session, node, bundles, call).catch((error: unknown) =>
      call.signal.aborted ? Promise.reject(error) : call.progress(messageOf(error)),
    );
    const argv = ["systemctl", "start", "--no-block", "containerd", "kubelet"];
    await capture(session.fleet, node.name, { argv }, call).catch(() => call.signal.throwIfAborted());
  },
});
