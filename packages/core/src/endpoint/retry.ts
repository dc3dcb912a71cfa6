// Tries the endpoint again, and ends each workaround that is no longer needed: the daemon's forward, and the bypass.

import { type Call, messageOf } from "@quorate/sdk/internal";
import { assertReachable, dialFrom } from "../clients/dial.ts";
import { endpointKind, nextEndpoint, urlOf } from "../cluster/addresses.ts";
import { required, serversIn } from "../cluster/record-access.ts";
import { balancerBypassed, endpointReached } from "../cluster/transitions/setup.ts";
import { type Session, silentCall } from "../session/session.ts";
import { change, script } from "../session/shell.ts";
import dropBypassScript from "./drop-bypass.sh";
import { bypassBalancer } from "./endpoint.ts";

/** A balancer that cannot route a server back to itself fails only when it picks that server, so try many times. */
const TRIES_PER_SERVER = 6;
const RESTORE_BYPASS_WITHIN_MS = 60_000;

async function tryWithoutForward(session: Session, call: Call): Promise<void> {
  const { record } = session;
  const endpoint = required(record, "endpoint");
  try {
    await assertReachable(record, endpoint, call.signal);
  } catch (error) {
    call.signal.throwIfAborted();
    return call.progress(
      `kubeconfigs still use the forwarded port, since the daemon cannot reach ${urlOf(endpoint)}: ${messageOf(error)}`,
    );
  }
  await session.commit(endpointReached("direct"));
  call.progress(
    `${urlOf(endpoint)} answers now, so kubeconfigs no longer need the daemon. Run \`quorate kubeconfig ${record.name}\` to replace each copy`,
  );
}

/** Removes each server's bypass and tries the endpoint. A failure puts them all back. Open connections are kept. */
async function tryWithoutBypass(session: Session, call: Call): Promise<void> {
  const { record, fleet } = session;
  const [endpoint, servers] = [required(record, "endpoint"), serversIn(record).map(({ name }) => name)];
  if (!servers.every((name) => session.isRunning(name))) return;
  const withoutBypass: string[] = [];
  try {
    for (const name of servers) {
      const args = [endpoint.host, String(endpoint.port), session.machine(name).address];
      withoutBypass.push(name);
      await change(session, name, script("Removing the load balancer's bypass", dropBypassScript, ...args), call);
      for (let tries = 0; tries < TRIES_PER_SERVER * servers.length; tries++)
        await assertReachable(record, endpoint, call.signal, dialFrom(fleet, name));
    }
  } catch (error) {
    // Restore the bypass even if the operation was cancelled, or these servers could not reach the API.
    const uncancellable = silentCall(AbortSignal.timeout(RESTORE_BYPASS_WITHIN_MS * session.timeoutScale));
    for (const name of withoutBypass) await bypassBalancer(session, name, uncancellable);
    call.signal.throwIfAborted();
    return call.progress(
      `the servers still bypass ${urlOf(endpoint)}, since ${withoutBypass.at(-1)} cannot reach it: ${messageOf(error)}`,
    );
  }
  await session.commit(balancerBypassed(false));
  call.progress(`the servers reach ${urlOf(endpoint)} now, and no longer bypass it`);
}

export async function retryEndpoint(session: Session, call: Call): Promise<void> {
  const { record } = session;
  // The nodes are about to move to another endpoint, which is tried then.
  if (nextEndpoint(record)) return;
  if (record.shortcut) await tryWithoutBypass(session, call);
  if (record.access === "forwarded" && ["user", "vip"].includes(endpointKind(record)))
    await tryWithoutForward(session, call);
}
