import type { Call } from "@quorate/sdk/internal";
import type { Session } from "../session/session.ts";
import { change, script } from "../session/shell.ts";
import containersScript from "./containers.sh";
import haltScript from "./halt.sh";

/** Enough for an API server to take itself out of the `kubernetes` Service. Its watches would keep it for a minute. */
export const API_ENDS_WITHIN_SECONDS = 1;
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
