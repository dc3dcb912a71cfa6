// The container that forwards published UDP ports. It runs the node image, for its iptables.
import type { PublishedPort } from "@quorate/sdk";
import type Docker from "dockerode";
import type { Context } from "./auxiliary.ts";
import { attached } from "./container.ts";
import forward from "./forward-udp.sh";
import { udpPortsAddress } from "./network.ts";

export async function udpPortsOptions(
  context: Context,
  ports: readonly PublishedPort[],
): Promise<Docker.ContainerCreateOptions> {
  const bindings = ports.map(({ address, port }) => [`${port}/udp`, [{ HostIp: address, HostPort: String(port) }]]);
  const mappings = ports
    .filter(({ machines }) => machines.length > 0)
    .map(({ port, target, machines }) => `${port}:${target}:${machines.map(context.addressOf).join()}`);
  return {
    Image: await context.nodeImage(),
    Entrypoint: ["bash", "-c", forward, "forward-udp", ...mappings],
    Cmd: [],
    Tty: true,
    StopSignal: "SIGTERM",
    ExposedPorts: Object.fromEntries(bindings.map(([inner]) => [inner, {}])),
    ...attached(context, udpPortsAddress(context.subnet), {
      PortBindings: Object.fromEntries(bindings),
      CapAdd: ["NET_ADMIN", "NET_RAW"],
      Sysctls: { "net.ipv4.ip_forward": "1" },
    }),
  };
}
