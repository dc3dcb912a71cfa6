// What the driver is to publish on its own machine.
import { nodesBehind, type PublishRequest, type Spec } from "@quorate/sdk/internal";
import { digestOf } from "./digests.ts";
import type { ClusterRecord } from "./record.ts";
import { nodesIn } from "./record-access.ts";

export const portsOf = ({ ports = [], localRegistry }: Spec): number[] => [
  ...ports.map(({ port }) => port),
  ...(localRegistry ? [localRegistry] : []),
];

/** A node that waits for its namesake to leave has no machine yet. */
export function publishRequest(record: ClusterRecord): PublishRequest {
  const { spec } = record;
  const staying = new Set(nodesIn(record).flatMap(({ name, leaving }) => (leaving ? [] : name)));
  const ports = (spec.ports ?? []).map((each) => ({
    address: each.address,
    port: each.port,
    machines: nodesBehind(spec, each).flatMap(({ name }) => (staying.has(name) ? name : [])),
    target: each.target,
  }));
  return { ports, registryPort: spec.localRegistry };
}

/** A replacement may have another slot, and so another address. `undefined` where there is nothing to publish. */
export const publishingDigest = (record: ClusterRecord): string | undefined =>
  portsOf(record.spec).length > 0
    ? digestOf(
        publishRequest(record),
        record.nodes.flatMap(({ slot, leaving }) => (leaving ? [] : slot)),
      )
    : undefined;

export const isPublished = (record: ClusterRecord): boolean =>
  record.published
    ? !!record.published.digest && record.published.digest === publishingDigest(record)
    : portsOf(record.spec).length === 0;
