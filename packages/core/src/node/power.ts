// Turns a node off and on. If the driver cannot power the machine, its Kubernetes services are stopped and started.
import { type Call, ifUnsupported, messageOf, type Power, problemOf, unknownOutcome } from "@quorate/sdk/internal";
import type { Session } from "../session/session.ts";
import { change, script } from "../session/shell.ts";
import containersScript from "./containers.sh";
import { DEFAULT_GRACE_SECONDS } from "./pod-shutdown.ts";
import startServicesScript from "./start-services.sh";
import stopServicesScript from "./stop-services.sh";

/** Returns false if the driver has no `power`. A remote driver reveals that only when it is called. */
async function setPower({ fleet }: Session, node: string, state: Power, call: Call): Promise<boolean> {
  return (await fleet.power?.(node, state, call).then(() => true, ifUnsupported)) ?? false;
}

export async function turnOff(session: Session, node: string, how: "off" | "cut", call: Call): Promise<void> {
  if ((await setPower(session, node, how, call)) || !session.isRunning(node)) return;
  const grace = how === "cut" ? 0 : Math.ceil(DEFAULT_GRACE_SECONDS * session.timeoutScale);
  await change(
    session,
    node,
    script("Stopping Kubernetes", containersScript + stopServicesScript, String(grace)),
    call,
  );
}

/** Starts the stopped Kubernetes services of a running machine. */
export const startServices = (session: Session, node: string, call: Call): Promise<void> =>
  change(session, node, script("Starting Kubernetes", startServicesScript), call);

/** The machine must exist already. */
export async function turnOn(session: Session, node: string, call: Call): Promise<void> {
  if (!(await setPower(session, node, "on", call))) await session.fleet.ensure(node, call);
  await startServices(session, node, call).catch((error: unknown) => {
    // Retryable: a shutdown that an earlier daemon began may still be running, and the next try finds the machine off.
    const { code } = problemOf(error);
    throw code === "command-failed" || code === "machine-down" ? unknownOutcome(code, messageOf(error)) : error;
  });
}
