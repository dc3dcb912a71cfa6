import type { Expiry } from "../cluster/observation.ts";
import type { Session } from "../session/session.ts";
import { recordCertificates } from "./certificates.ts";

/** When the record's certificates expire, and those that these servers presented to the session. Soonest first. */
export function expiries(session: Session, servers: readonly string[]): Expiry[] {
  const served = servers
    .flatMap((server) => [
      { name: `${server}'s API server`, shown: session.kube(server).connection.certificate },
      { name: `${server}'s etcd`, shown: session.etcd(server).connection.certificate },
    ])
    .flatMap(({ name, shown }) => (shown ? [{ name, expiresAt: new Date(shown.validTo).toISOString() }] : []));
  return [...recordCertificates(session.record).map(({ name, expiresAt }) => ({ name, expiresAt })), ...served].sort(
    (a, b) => a.expiresAt.localeCompare(b.expiresAt),
  );
}
