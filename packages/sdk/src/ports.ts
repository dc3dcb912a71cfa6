import { randomInt } from "node:crypto";
import { createSocket } from "node:dgram";
import { createServer } from "node:net";
import { errnoOf, failure, type Problem, problem } from "./problem.ts";

export const LOOPBACK = "127.0.0.1";

function whyNotListen(port: number): Promise<string | undefined> {
  return new Promise((resolve) => {
    const server = createServer();
    server.once("error", (error) => resolve(errnoOf(error) ?? error.message));
    server.listen(port, LOOPBACK, () => server.close(() => resolve(undefined)));
  });
}

function whyNotBind(port: number): Promise<string | undefined> {
  return new Promise((resolve) => {
    const socket = createSocket("udp4");
    socket.once("error", (error) => socket.close(() => resolve(errnoOf(error) ?? error.message)));
    socket.bind(port, LOOPBACK, () => socket.close(() => resolve(undefined)));
  });
}

export const isPortFree = async (port: number): Promise<boolean> => (await whyNotListen(port)) === undefined;

/** Not the opposite of `isPortFree`: this user cannot bind a privileged port, but Docker can still publish it. */
export const isPortInUse = async (port: number, protocol: "tcp" | "udp" = "tcp"): Promise<boolean> =>
  (await (protocol === "udp" ? whyNotBind : whyNotListen)(port)) === "EADDRINUSE";

/** Ports are tried in sequence, so that two callers that have not yet bound theirs do not get the same one. */
let tried = randomInt(10_000);

/** Finds a free loopback port below the kernel's ephemeral range, so that no outgoing connection takes it later. */
export async function freePort(): Promise<number> {
  for (let tries = 0; tries < 100; tries++) {
    const port = 20_000 + (tried++ % 10_000);
    if (await isPortFree(port)) return port;
  }
  throw failure("port-taken", `No port between 20000 and 29999 is free on ${LOOPBACK}`);
}

export const portTaken = (port: number): Problem =>
  problem(
    "port-taken",
    `The port ${port} is in use by another program`,
    `Stop that program (\`lsof -i :${port}\` names it), or choose another port. A new cluster with no \`api.port\` gets a free one for its API.`,
  );
