import { once } from "node:events";
import { connect as connectTcp } from "node:net";
import type { Duplex } from "node:stream";
import { connect, type Endpoint, type Fleet, within } from "@quorate/sdk/internal";
import type { ClusterRecord } from "../cluster/record.ts";
import { timeoutScaleOf } from "../cluster/record-access.ts";
import { adminIdentity } from "../pki/identity.ts";
import { Connection } from "./connection.ts";
import { KubeClient } from "./kube/client.ts";

const DIAL_WITHIN_MS = 3000;

type Dial = (endpoint: Endpoint, signal: AbortSignal) => Promise<Duplex>;

export const dialFromHere: Dial = async (endpoint, signal) => {
  const socket = connectTcp(endpoint);
  await once(socket, "connect", { signal }).catch((error: unknown) => {
    socket.destroy();
    throw error;
  });
  return socket;
};

export const dialFrom =
  (fleet: Fleet, machine: string): Dial =>
  (endpoint, signal) =>
    connect(fleet, machine, endpoint, { signal, progress: () => undefined });

/** Requests `/readyz` as kubectl would, on a new connection. The server's certificate must be valid for `name`. */
export async function assertReachable(
  record: ClusterRecord,
  endpoint: Endpoint,
  signal: AbortSignal,
  dial = dialFromHere,
  name = endpoint.host,
): Promise<void> {
  const timeoutScale = timeoutScaleOf(record.spec);
  const connection = new Connection(
    (dialling) => within(DIAL_WITHIN_MS * timeoutScale, dialling, (each) => dial(endpoint, each)),
    () => adminIdentity(record, name),
    timeoutScale,
  );
  await new KubeClient(connection).assertReady(signal).finally(() => connection.close());
}
