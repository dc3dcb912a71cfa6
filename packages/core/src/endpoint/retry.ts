// Ends the workarounds for a balancer that did not answer (the port forward, the servers' bypass) once it does.

import { type Call, messageOf } from "@quorate/sdk/internal";
import { assertReachable, dialFrom } from "../clients/dial.ts";
import { endpointKind, nextEndpoint, urlOf } from "../cluster/addresses.ts";
import { serversIn, stored } from "../cluster/record-access.ts";
import { balancerBypassed, endpointReached } from "../cluster/transitions/setup.ts";
import { type Session, silent } from "../session/session.ts";
import { change, script } from "../session/shell.ts";
import dropBypassScript from "./drop-bypass.sh";
import { bypassBalancer } from "./endpoint.ts";

/** A balancer that cannot send a server to itself fails only when it picks that server. */
const TRIES_FOR_EACH_TARGET = 6;
const RESTORE_WITHIN_MS = 60_000;

async function retryFromHere(session: Session, call: Call): Promise<void> {
  const { record } = session;
  const endpoint = stored(record, "endpoint");
  try {
    await assertReachable(record, endpoint, call.signal);
  } catch (error) {
    call.signal.throwIfAborted();
    return call.progress(
      `kubeconfigs still need the daemon, which cannot reach ${urlOf(endpoint)}: ${messageOf(error)}`,
    );
  }
  await session.commit(endpointReached("direct"));
  call.progress(
    `${urlOf(endpoint)} answers now, so kubeconfigs need the daemon no more. Replace each copy with \`quorate kubeconfig ${record.name}\``,
  );
}

/** The test needs the bypass removed, so it is put back on failure. Open connections are not affected. */
async function retryFromServers(session: Session, call: Call): Promise<void> {
  const { record, fleet } = session;
  const [endpoint, servers] = [stored(record, "endpoint"), serversIn(record).map(({ name }) => name)];
  if (!servers.every((name) => session.isRunning(name))) return;
  const dropped: string[] = [];
  try {
    for (const name of servers) {
      const args = [endpoint.host, String(endpoint.port), session.machine(name).address];
      dropped.push(name);
      await change(session, name, script("Using the load balancer", dropBypassScript, ...args), call);
      for (let tries = 0; tries < TRIES_FOR_EACH_TARGET * servers.length; tries++)
        await assertReachable(record, endpoint, call.signal, dialFrom(fleet, name));
    }
  } catch (error) {
    // Restore the bypass even if the operation was cancelled, or these servers could not reach the API.
    const uncancellable = silent(AbortSignal.timeout(RESTORE_WITHIN_MS * session.timeoutScale));
    for (const name of dropped) await bypassBalancer(session, name, uncancellable);
    call.signal.throwIfAborted();
    return call.progress(
      `the servers still bypass ${urlOf(endpoint)}, which fails ${dropped.at(-1)}: ${messageOf(error)}`,
    );
  }
  await session.commit(balancerBypassed(false));
  call.progress(`the servers reach ${urlOf(endpoint)} now, and bypass it no more`);
}

export async function retryEndpoint(session: Session, call: Call): Promise<void> {
  const { record } = session;
  if (nextEndpoint(record)) return;
  if (record.shortcut) await retryFromServers(session, call);
  if (record.access === "forwarded" && ["own", "vip"].includes(endpointKind(record)))
    await retryFromHere(session, call);
}
