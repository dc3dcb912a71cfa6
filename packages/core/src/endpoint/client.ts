// Calls the API as its clients do: through the endpoint, on a new connection.

import { Connection } from "../clients/connection.ts";
import { dialFrom, dialFromHere } from "../clients/dial.ts";
import { KubeClient } from "../clients/kube/client.ts";
import { localEndpoint } from "../cluster/addresses.ts";
import { nodesIn, required } from "../cluster/record-access.ts";
import { adminIdentity } from "../pki/identity.ts";
import type { Session } from "../session/session.ts";

/**
 * The daemon's port forward bypasses the endpoint, and so proves nothing about it. A forwarded cluster's endpoint is
 * therefore dialled from a node other than `avoiding`: an agent if there is one, since servers may bypass it too.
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
  const endpoint = (via ? undefined : localEndpoint(record)) ?? required(record, "endpoint");
  const dial = via ? dialFrom(session.fleet, via.name) : dialFromHere;
  const connection = new Connection(
    () => dial(endpoint, signal),
    () => adminIdentity(record, endpoint.host),
    session.timeoutScale,
  );
  return use(new KubeClient(connection)).finally(() => connection.close());
}
