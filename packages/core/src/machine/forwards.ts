import { once } from "node:events";
import { createServer, type Server, type Socket } from "node:net";
import { pipeline } from "node:stream/promises";
import { API_PORT, connect, errnoOf, LOOPBACK, ProblemError, portTaken, within } from "@quorate/sdk";
import type { ClusterRecord } from "../cluster/record.ts";
import { type Session, silent } from "./session.ts";

const CONNECT_WITHIN_MS = 30_000;

interface Forward {
  readonly server: Server;
  readonly sockets: Set<Socket>;
  session: Session;
}

/** For clusters whose endpoint this machine cannot reach: a local port that leads to a ready server. */
export class Forwards {
  private readonly forwards = new Map<string, Forward>();

  constructor(private readonly look: (record: ClusterRecord) => Promise<Session>) {}

  /** Call it again when the servers change. */
  async open(record: ClusterRecord): Promise<void> {
    const session = await this.look(record);
    const existing = this.forwards.get(record.name);
    if (existing) {
      existing.session.close();
      existing.session = session;
      return;
    }
    const forward: Forward = {
      session,
      sockets: new Set(),
      server: createServer((socket) => this.carry(forward, socket)),
    };
    await once(forward.server.listen(record.localPort, LOOPBACK), "listening").catch((error: unknown) => {
      throw errnoOf(error) === "EADDRINUSE" ? new ProblemError(portTaken(record.localPort)) : error;
    });
    this.forwards.set(record.name, forward);
  }

  close(name: string): void {
    const forward = this.forwards.get(name);
    this.forwards.delete(name);
    forward?.server.close();
    forward?.session.close();
    for (const socket of forward?.sockets ?? []) socket.destroy();
  }

  private carry({ session, sockets }: Forward, socket: Socket): void {
    sockets.add(socket.on("error", () => undefined).once("close", () => sockets.delete(socket)));
    within(CONNECT_WITHIN_MS, undefined, async (signal) =>
      connect(session.fleet, await session.readyServer(signal), API_PORT, silent(signal)),
    )
      .then((upstream) => pipeline(socket, upstream, socket).finally(() => upstream.destroy()))
      .catch(() => socket.destroy());
  }
}
