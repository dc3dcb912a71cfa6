import type { Call } from "@quorate/sdk/internal";
import type { ClusterNode } from "../cluster/record-access.ts";
import type { Session } from "../session/session.ts";
import { change, script } from "../session/shell.ts";
import containersScript from "./containers.sh";
import haltScript from "./halt.sh";

/** Enough for an API server to take itself out of the `kubernetes` Service. Its watches would keep it for a minute. */
const API_ENDS_WITHIN_SECONDS = 1;
/** A leader first tries for 7 s to hand over. */
const ETCD_SECONDS = 15;

/**
 * Stops the kubelet, and ends whatever runs of the control plane, etcd cleanly. Other pods run on. Starting the kubelet
 * undoes it, and so does a boot. The API server and the controllers are killed after `graceSeconds`.
 */
export function haltControlPlane(session: Session, node: string, call: Call, graceSeconds = 0): Promise<void> {
  const times = [graceSeconds, ETCD_SECONDS].map((usual) => String(Math.ceil(usual * session.timeoutScale)));
  return change(
    session,
    node,
    script("Stopping the control plane", containersScript + haltScript, node, ...times),
    call,
  );
}

/** Like `haltControlPlane`, for when the other servers go on serving. */
export async function stepDown(session: Session, { name, role }: ClusterNode, call: Call): Promise<void> {
  const { spec, endpoint } = session.record;
  // The floating address would otherwise stay for 5 s on a server that has no API.
  if (role === "server" && spec.api?.vip && spec.api.vip === endpoint?.host)
    await change(session, name, { argv: ["systemctl", "stop", "quorate-vip"] }, call);
  await haltControlPlane(session, name, call, API_ENDS_WITHIN_SECONDS);
}
