import {
  API_PORT,
  type Call,
  type Endpoint,
  isPortFree,
  LOOPBACK,
  messageOf,
  ProblemError,
  portTaken,
  refusal,
  waitFor,
  within,
} from "@quorate/sdk/internal";
import { assertReachable, dialFrom } from "../clients/dial.ts";
import { endpointKind, localEndpoint, nextEndpoint, urlOf, wantedEndpoint } from "../cluster/addresses.ts";
import { required, serversBehindBalancer } from "../cluster/record-access.ts";
import { balancerBypassed, endpointPublished, endpointReached } from "../cluster/transitions/setup.ts";
import { runAtBoot } from "../node/boot-script.ts";
import type { StepCall } from "../session/action.ts";
import { lastError } from "../session/components.ts";
import type { Session } from "../session/session.ts";
import bypassScript from "./bypass.sh";
import type { Forwards } from "./forwards.ts";
import { healthCertificateOf } from "./health-certificate.ts";

/** How long the endpoint is tried before each workaround: long enough for a balancer to notice a ready server. */
const TRY_WITHOUT_FORWARD_MS = 5000;
const TRY_WITHOUT_BYPASS_MS = 15_000;

export async function publishEndpoint(session: Session, call: Call): Promise<void> {
  const { record, fleet } = session;
  // A change of endpoint is left to the rollout, which moves the nodes to it.
  if (nextEndpoint(record)) return;
  const machines = serversBehindBalancer(record).map(({ name }) => name);
  const request = { machines, port: API_PORT, healthPath: "/readyz", localPort: record.localPort };
  const endpoint =
    wantedEndpoint(record) ??
    (await fleet.expose?.({ ...request, healthCertificate: await healthCertificateOf(record) }, call));
  if (!endpoint)
    throw refusal(
      "no-endpoint",
      `The ${record.spec.driver.name} driver has no load balancer`,
      "Set `api.endpoint` to the address of your own load balancer.",
    );
  await session.commit(endpointPublished(endpoint));
}

/** Sends a server's traffic for the endpoint to its own API server. `shortcut` is the unit's name on existing nodes. */
export function bypassBalancer(session: Session, server: string, call: Call): Promise<void> {
  const { host, port } = required(session.record, "endpoint");
  const args = [host, String(port), session.machine(server).address];
  const boot = { name: "shortcut", purpose: "Bypassing the load balancer", source: bypassScript, args };
  return runAtBoot(session, server, boot, call);
}

/** Servers use the endpoint too, but some balancers cannot route a server back to itself. Those are bypassed. */
async function reachFromServerOrBypass(session: Session, call: StepCall): Promise<void> {
  const { record, fleet } = session;
  const [server, endpoint] = [await session.readyServer(call.signal), required(record, "endpoint")];
  const service = record.spec.api?.vip ? "quorate-vip" : "quorate-balancer";
  const isUsersBalancer = endpointKind(record) === "user";
  const explain = isUsersBalancer ? undefined : (signal: AbortSignal) => lastError(session, server, service, signal);
  const wait = (signal: AbortSignal): Promise<void> =>
    waitFor(
      `${server} to reach ${urlOf(endpoint)}`,
      { ...call, signal },
      () => assertReachable(record, endpoint, signal, dialFrom(fleet, server)),
      { everyMs: 200 * session.timeoutScale, explain },
    );
  if (!isUsersBalancer) return wait(call.signal);
  await within(TRY_WITHOUT_BYPASS_MS * session.timeoutScale, call.signal, wait).catch(async (error: unknown) => {
    call.signal.throwIfAborted();
    call.warn(
      `${messageOf(error)}. Each server will use its own API server instead. Other nodes still need the endpoint.`,
    );
    await bypassBalancer(session, server, call);
    await session.commit(balancerBypassed(true));
  });
}

const PREFERRED_ACCESS = { user: "direct", vip: "direct", local: "forwarded", driver: "published" } as const;

/** Decides how the daemon reaches the API (directly, by a published port or by a forward), and waits until it can. */
export async function reachEndpoint(session: Session, forwards: Forwards, call: StepCall): Promise<void> {
  const { localPort, access: storedAccess } = session.record;
  // Before a move, the current endpoint is treated as the user's own: in a hand-built cluster, it is the first server.
  const kind = nextEndpoint(session.record) ? "user" : endpointKind(session.record);
  if (kind !== "driver" && storedAccess === undefined && session.record.stage !== "proposed")
    await reachFromServerOrBypass(session, call);
  let access = storedAccess ?? PREFERRED_ACCESS[kind];
  if (access === "forwarded") await forwards.open(session.record);

  const started = Date.now();
  const target = (): Endpoint => localEndpoint({ ...session.record, access }) ?? { host: LOOPBACK, port: localPort };
  const probe = async (): Promise<void> => {
    const mayFallBack = storedAccess === undefined && access !== "forwarded";
    const overdue = Date.now() - started > TRY_WITHOUT_FORWARD_MS * session.timeoutScale;
    // If a published port is still free here, the driver published it on another machine, such as a remote Docker host.
    if (mayFallBack && overdue && (access === "direct" || (await isPortFree(localPort)))) {
      call.progress(`${urlOf(target())} does not answer from here, so the daemon forwards ${LOOPBACK}:${localPort}`);
      await forwards.open(session.record);
      access = "forwarded";
    }
    await assertReachable(session.record, target(), call.signal);
  };
  await waitFor("the API to answer through its endpoint", call, probe, { everyMs: 100 * session.timeoutScale });
  await session.commit(endpointReached(access));
}

/** Checks a port that the user chose, before anything is created. */
export async function assertPortFree(port: number): Promise<void> {
  if (!(await isPortFree(port))) throw new ProblemError({ ...portTaken(port), refused: true });
}
