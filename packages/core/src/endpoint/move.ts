import { type Call, waitFor, within } from "@quorate/sdk/internal";
import { assertReachable, dialFrom, dialFromHere } from "../clients/dial.ts";
import { API_NAME, endpointKind, nextEndpoint, urlOf } from "../cluster/addresses.ts";
import { nodesIn } from "../cluster/record-access.ts";
import type { Session } from "../session/session.ts";

const TRY_NEXT_MS = 30_000;

/** Tests the new endpoint before any node uses it. No certificate has its name yet, so `API_NAME` is verified. */
export async function tryNextEndpoint(session: Session, call: Call): Promise<void> {
  const { record, fleet } = session;
  const endpoint = nextEndpoint(record);
  if (!endpoint) return;
  const present = nodesIn(record).filter(({ name }) => session.isRunning(name));
  const via = present.find(({ role }) => role === "agent") ?? present[0];
  const probe = (signal: AbortSignal): Promise<void> =>
    assertReachable(record, endpoint, signal, dialFrom(fleet, via?.name ?? ""), API_NAME).catch((error: unknown) =>
      // Some balancers cannot route a server to itself. Servers can bypass those, so try from the daemon too.
      via?.role === "server" && endpointKind(record) === "user"
        ? assertReachable(record, endpoint, signal, dialFromHere, API_NAME).catch(() => Promise.reject(error))
        : Promise.reject(error),
    );
  await within(TRY_NEXT_MS * session.timeoutScale, call.signal, (signal) =>
    waitFor(`${via?.name} to reach the API at ${urlOf(endpoint)}`, { ...call, signal }, () => probe(signal)),
  );
}
