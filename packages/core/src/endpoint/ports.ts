import { type Call, ifUnsupported, isPortInUse, ProblemError, portTaken } from "@quorate/sdk/internal";
import { portsOf, publishingDigest, publishRequest } from "../cluster/ports.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { portsPublished, portsRequested } from "../cluster/transitions/setup.ts";
import { type DriftCheck, type Session, silentCall } from "../session/session.ts";

export async function publishPorts(session: Session, call: Call): Promise<void> {
  const { record } = session;
  const [digest, ports] = [publishingDigest(record), portsOf(record.spec)];
  await session.commit(portsRequested(ports));
  const { registry } = (await session.fleet.publish?.(publishRequest(record), call)) ?? {};
  await session.commit(portsPublished(digest ? { ports, digest, registry } : undefined));
}

export const portDrift: DriftCheck = ({ record, fleet }) => [
  async (signal) => {
    const faults =
      record.published && (await fleet.inspect?.(publishRequest(record), silentCall(signal)).catch(ifUnsupported));
    return (faults ?? []).map((what) => ({ part: "ports", what }));
  },
];

/** Checks the new ports first, so that the driver does not drop its current ones for ports that it cannot get. */
export async function assertPortsAvailable({ spec, published }: ClusterRecord): Promise<void> {
  const registry = spec.localRegistry ? [{ port: spec.localRegistry, protocol: undefined }] : [];
  for (const { port, protocol } of [...(spec.ports ?? []), ...registry])
    if (!published?.ports.includes(port) && (await isPortInUse(port, protocol)))
      throw new ProblemError({ ...portTaken(port), refused: true });
}
