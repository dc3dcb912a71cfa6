// Turning a node off and on. Where the driver cannot do that to the machine, it is done to the machine's services.
import { type Call, ifUnsupported, messageOf, type Power, problemOf, unknownOutcome } from "@quorate/sdk/internal";
import type { Session } from "../session/session.ts";
import { change, script } from "../session/shell.ts";
import containersScript from "./containers.sh";
import { USUAL_GRACE_SECONDS } from "./pod-shutdown.ts";
import wakeScript from "./start-services.sh";
import restScript from "./stop-services.sh";

/** False if the driver has no `power`, which a remote one says only when it is asked. */
async function turn({ fleet }: Session, node: string, state: Power, call: Call): Promise<boolean> {
  return (await fleet.power?.(node, state, call).then(() => true, ifUnsupported)) ?? false;
}

export async function turnOff(session: Session, node: string, how: "off" | "cut", call: Call): Promise<void> {
  if ((await turn(session, node, how, call)) || !session.isRunning(node)) return;
  const grace = how === "cut" ? 0 : Math.ceil(USUAL_GRACE_SECONDS * session.timeoutScale);
  await change(session, node, script("Stopping Kubernetes", containersScript + restScript, String(grace)), call);
}

/** Starts the services that were stopped on a machine that runs. */
export const startServices = (session: Session, node: string, call: Call): Promise<void> =>
  change(session, node, script("Starting Kubernetes", wakeScript), call);

/** For a machine that exists. */
export async function turnOn(session: Session, node: string, call: Call): Promise<void> {
  if (!(await turn(session, node, "on", call))) await session.fleet.ensure(node, call);
  await startServices(session, node, call).catch((error: unknown) => {
    // A shutdown can outlive the daemon that asked for it, and the next try finds the machine off.
    const { code } = problemOf(error);
    throw code === "command-failed" || code === "machine-down" ? unknownOutcome(code, messageOf(error)) : error;
  });
}
