// Where someone on another machine finds a cluster's API.
import { API_PORT, isLoopback } from "@quorate/sdk/internal";
import { endpointKind, localEndpoint, urlOf } from "../cluster/addresses.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { required } from "../cluster/record-access.ts";

/** `ready` is a server whose API answers. The notes say what limits the address. */
export function sharedAddress(
  record: ClusterRecord,
  ready: { name: string; address: string },
): { server: string; notes: string[] } {
  const endpoint = required(record, "endpoint");
  const kind = endpointKind(record);
  if (kind === "local" && record.borrowed)
    return {
      server: urlOf({ host: ready.address, port: API_PORT }),
      notes: [
        `The kubeconfig names ${ready.name} alone, and fails while that is down. Set \`api.vip\` or \`api.endpoint\` for an address that does not.`,
      ],
    };
  const address = kind === "user" || kind === "vip" ? endpoint : (localEndpoint(record) ?? endpoint);
  const { port } = address;
  const tunnel = `Only the daemon's machine reaches ${urlOf(address)}. From another, first run \`ssh -N -L ${port}:127.0.0.1:${port}\` to it, or grant again with --server.`;
  return { server: urlOf(address), notes: isLoopback(address.host) ? [tunnel] : [] };
}
