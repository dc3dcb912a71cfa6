// The ports that the driver publishes on its own machine.
import { nodesBehind, type PublishRequest, type Spec } from "@quorate/sdk/internal";
import { digestOf } from "./digests.ts";
import type { ClusterRecord } from "./record.ts";
import { nodesIn } from "./record-access.ts";

export const portsOf = ({ ports = [], localRegistry }: Spec): number[] => [
  ...ports.map(({ port }) => port),
  ...(localRegistry ? [localRegistry] : []),
];

/** Leaves out the nodes being removed. A replacement of the same name has no machine yet. */
export function publishRequest(record: ClusterRecord): PublishRequest {
  const { spec } = record;
  const staying = new Set(nodesIn(record).flatMap(({ name, leaving }) => (leaving ? [] : name)));
  const ports = (spec.ports ?? []).map((each) => ({
    address: each.address,
    port: each.port,
    machines: nodesBehind(spec, each).flatMap(({ name }) => (staying.has(name) ? name : [])),
    target: each.target,
    ...(each.protocol === "udp" && { protocol: each.protocol }),
  }));
  return { ports, registryPort: spec.localRegistry };
}

/** Includes the slots, since a replacement's may change its address. `undefined` if there is nothing to publish. */
export function publishingDigest(record: ClusterRecord): string | undefined {
  const slots = record.nodes.flatMap(({ slot, leaving }) => (leaving ? [] : slot));
  return portsOf(record.spec).length > 0 ? digestOf(publishRequest(record), slots) : undefined;
}

export const isPublished = (record: ClusterRecord): boolean =>
  record.published
    ? !!record.published.digest && record.published.digest === publishingDigest(record)
    : portsOf(record.spec).length === 0;
