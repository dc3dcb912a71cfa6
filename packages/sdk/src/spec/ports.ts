// Ports of the nodes that are published on the driver's machine.

import { z } from "zod";
import { LOOPBACK } from "../ports.ts";
import { ipv4, nodeName, portNumber } from "./values.ts";

export const MOST_PORTS = 200;
export const EVERY_ADDRESS = "0.0.0.0";

const portFields = z.strictObject({
  port: portNumber.describe("The port on the engine's machine."),
  target: portNumber.describe("The nodes' port: a `hostPort` or a NodePort."),
  protocol: z.enum(["tcp", "udp"]).optional().describe("The default is `tcp`."),
  // Always stored, since in a record of version 0.1.0 a missing address means every address.
  address: ipv4
    .default(LOOPBACK)
    .describe("The address to listen on. The default is `127.0.0.1`, and `0.0.0.0` is all."),
  on: z
    .union([z.enum(["servers", "agents", "all"]), z.array(nodeName).min(1, "must list at least one node")])
    .optional()
    .describe("`servers`, `agents`, or a list of nodes. The default is `all`. Connections go to those that answer."),
});

const PORT_TEXT = /^((?<address>[^:]+):)?(?<port>\d+):(?<target>\d+)(\/(?<protocol>tcp|udp))?$/;

const portText = z
  .string()
  .regex(PORT_TEXT, 'must be "PORT:TARGET" or "ADDRESS:PORT:TARGET", with "/udp" after it for UDP')
  .transform((text): unknown => ({ ...text.match(PORT_TEXT)?.groups }))
  .pipe(portFields);

export const ports = z.array(z.union([portText, portFields])).max(MOST_PORTS, `must list at most ${MOST_PORTS}`);

export type Port = z.output<typeof portFields>;

/** `8080` or `53/udp`. One number may be published for both protocols. */
export const portName = ({ port, protocol }: Pick<Port, "port" | "protocol">): string =>
  protocol === "udp" ? `${port}/udp` : String(port);
