import type { Call } from "@quorate/sdk/internal";
import type { ClusterNode } from "../cluster/record-access.ts";
import type { Session } from "../session/session.ts";
import { change, script } from "../session/shell.ts";
import containersScript from "./containers.sh";
import haltScript from "./halt.sh";

/** Enough for an API server to leave the `kubernetes` Service. Open watches would keep it running for a minute. */
const API_ENDS_WITHIN_SECONDS = 1;
/** An etcd leader that is stopped first tries for 7 s to transfer leadership. */
const ETCD_SECONDS = 15;

/**
 * Stops the kubelet and the control plane's containers, etcd cleanly. Other pods keep running. Starting the kubelet or
 * rebooting brings them back. The API server and the controllers are killed after `graceSeconds`.
 */
export function haltControlPlane(session: Session, node: string, call: Call, graceSeconds = 0): Promise<void> {
  const times = [graceSeconds, ETCD_SECONDS].map((usual) => String(Math.ceil(usual * session.timeoutScale)));
  const command = script("Stopping the control plane", containersScript + haltScript, node, ...times);
  return change(session, node, command, call);
}

/** Stops one server's control plane gracefully, while the other servers keep serving. */
export async function stepDown(session: Session, { name, role }: ClusterNode, call: Call): Promise<void> {
  const { spec, endpoint } = session.record;
  // The floating address would otherwise stay for 5 s on a server that has no API.
  if (role === "server" && spec.api?.vip && spec.api.vip === endpoint?.host)
    await change(session, name, { argv: ["systemctl", "stop", "quorate-vip"] }, call);
  await haltControlPlane(session, name, call, API_ENDS_WITHIN_SECONDS);
}
