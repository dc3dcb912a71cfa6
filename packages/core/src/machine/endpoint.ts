import { once } from "node:events";
import { connect } from "node:net";
import {
  API_PORT,
  type Call,
  type Endpoint,
  isPortFree,
  LOOPBACK,
  ProblemError,
  portTaken,
  refusal,
  splitHostPort,
  waitFor,
} from "@quorate/sdk";
import { localEndpoint, urlOf } from "../cluster/addresses.ts";
import { type ClusterRecord, serversIn, stored } from "../cluster/record.ts";
import { KubeClient } from "../kube/client.ts";
import { Link } from "../link/link.ts";
import type { Forwards } from "./forwards.ts";
import type { Session } from "./session.ts";

/** Long enough for a balancer to notice a ready server. */
const TRY_WITHOUT_FORWARD_MS = 5000;

export async function publishEndpoint(session: Session, call: Call): Promise<void> {
  const { spec, localPort } = session.record;
  const request = {
    machines: serversIn(session.record).map(({ name }) => name),
    port: API_PORT,
    healthPath: "/readyz",
    localPort,
  };
  const endpoint = spec.api?.endpoint ? splitHostPort(spec.api.endpoint) : await session.fleet.expose?.(request, call);
  if (!endpoint)
    throw refusal(
      "no-endpoint",
      `The ${spec.driver.name} driver has no load balancer`,
      "Name yours in `api.endpoint`.",
    );
  await session.save((record) => ({ ...record, endpoint }));
}

/** Dials as kubectl would from this machine, with TLS verified. */
export async function assertReachable(record: ClusterRecord, endpoint: Endpoint, signal: AbortSignal): Promise<void> {
  const { cluster, admin } = stored(record, "authorities");
  const dial = async (dialling: AbortSignal): Promise<ReturnType<typeof connect>> => {
    const socket = connect(endpoint);
    await once(socket, "connect", { signal: dialling }).catch((error: unknown) => {
      socket.destroy();
      throw error;
    });
    return socket;
  };
  const link = new Link(dial, async () => ({ ...admin, host: endpoint.host, ca: cluster.cert }));
  await new KubeClient(link).assertReady(signal).finally(() => link.close());
}

/** Settles, once, how this machine reaches the API, and waits until that way works. */
export async function reachEndpoint(session: Session, forwards: Forwards, call: Call): Promise<void> {
  const { spec, localPort } = session.record;
  const local = { host: LOOPBACK, port: localPort };
  const started = Date.now();
  let access = session.record.access ?? (spec.api?.endpoint ? "direct" : "published");
  if (access === "forwarded") await forwards.open(session.record);

  const target = (): Endpoint => localEndpoint({ ...session.record, access }) ?? local;
  const probe = async (): Promise<void> => {
    // A published port that is still free was published on another machine: the engine is remote.
    const undecided = session.record.access === undefined && access !== "forwarded";
    if (
      undecided &&
      Date.now() - started > TRY_WITHOUT_FORWARD_MS &&
      (access === "direct" || (await isPortFree(localPort)))
    ) {
      call.progress(`${urlOf(target())} does not answer from here, so the daemon forwards ${LOOPBACK}:${localPort}`);
      await forwards.open(session.record);
      access = "forwarded";
    }
    await assertReachable(session.record, target(), call.signal);
  };
  await waitFor("the API to answer through its endpoint", call, probe, { everyMs: 100 });
  await session.save((record) => ({ ...record, access }));
}

/** A port that the user chose is checked before anything is made. */
export async function assertPortFree(port: number): Promise<void> {
  if (!(await isPortFree(port))) throw new ProblemError({ ...portTaken(port), refused: true });
}
