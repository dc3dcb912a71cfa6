import { type Call, isPortInUse, ProblemError, portTaken } from "@quorate/sdk/internal";
import { portsOf, publishingDigest, publishRequest } from "../cluster/ports.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import type { Session } from "../session/session.ts";

export async function publishPorts(session: Session, call: Call): Promise<void> {
  const [request, digest, ports] = [
    publishRequest(session.record),
    publishingDigest(session.record),
    portsOf(session.record.spec),
  ];
  // Stored first, so that whatever becomes of the call, a later plan knows that there may be ports to withdraw.
  await session.save((record) => ({
    ...record,
    published: {
      ports: [...new Set([...(record.published?.ports ?? []), ...ports])],
      registry: record.published?.registry,
    },
  }));
  const { registry } = (await session.fleet.publish?.(request, call)) ?? {};
  await session.save((record) => ({ ...record, published: digest ? { ports, digest, registry } : undefined }));
}

/** Before the driver gives up the ports that it has for ones that it cannot get. */
export async function assertPortsAvailable({ spec, published }: ClusterRecord): Promise<void> {
  for (const port of portsOf(spec))
    if (!published?.ports.includes(port) && (await isPortInUse(port)))
      throw new ProblemError({ ...portTaken(port), refused: true });
}
