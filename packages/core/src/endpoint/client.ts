// The API as its clients get it: through the endpoint, on a new connection.
import { once } from "node:events";
import { connect as connectTcp } from "node:net";
import type { Duplex } from "node:stream";
import { connect } from "@quorate/sdk/internal";
import { Connection } from "../clients/connection.ts";
import { KubeClient } from "../clients/kube/client.ts";
import { localEndpoint } from "../cluster/addresses.ts";
import { nodesIn, stored } from "../cluster/record.ts";
import { adminIdentity } from "../pki/identity.ts";
import { type Session, silent } from "../session/session.ts";

/**
 * The daemon's own forward finds a good server whatever the endpoint does. So where the endpoint cannot be dialled
 * from here, it is dialled from a node other than `avoiding`: an agent if there is one, since servers may bypass it.
 */
export async function throughEndpoint<T>(
  session: Session,
  avoiding: string,
  signal: AbortSignal,
  use: (kube: KubeClient) => Promise<T>,
): Promise<T> {
  const { record } = session;
  const others = nodesIn(record).filter(({ name }) => name !== avoiding);
  const via = record.access === "forwarded" ? (others.find(({ role }) => role === "agent") ?? others[0]) : undefined;
  const endpoint = (via ? undefined : localEndpoint(record)) ?? stored(record, "endpoint");
  const dial = async (): Promise<Duplex> => {
    if (via) return connect(session.fleet, via.name, endpoint, silent(signal));
    const socket = connectTcp({ ...endpoint, signal });
    await once(socket, "connect");
    return socket;
  };
  const link = new Connection(dial, () => adminIdentity(record, endpoint.host), session.timeoutScale);
  return use(new KubeClient(link)).finally(() => link.close());
}
