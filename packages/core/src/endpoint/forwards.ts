import { once } from "node:events";
import { type AddressInfo, createServer, type Server, type Socket } from "node:net";
import { pipeline } from "node:stream/promises";
import { API_PORT, connect, errnoOf, LOOPBACK, ProblemError, portTaken, sleep, within } from "@quorate/sdk/internal";
import type { ClusterRecord } from "../cluster/record.ts";
import { type Session, silentCall } from "../session/session.ts";

const CONNECT_WITHIN_MS = 30_000;
const CHECK = { everyMs: 500, withinMs: 1500, failures: 2 } as const;

/** A local port that is forwarded to a ready API server. */
class Forward {
  readonly server: Server = createServer((socket) => this.forward(socket));
  /** The open connections, by the server that they lead to. */
  private readonly connections = new Map<string, Set<Socket>>();

  constructor(public session: Session) {}

  close(): void {
    this.server.close();
    this.session.close();
    for (const sockets of this.connections.values()) for (const socket of sockets) socket.destroy();
  }

  private forward(socket: Socket): void {
    socket.on("error", () => undefined);
    const open = async (signal: AbortSignal) => {
      const server = await this.session.readyServer(signal);
      this.track(server, socket);
      return connect(this.session.fleet, server, { host: LOOPBACK, port: API_PORT }, silentCall(signal));
    };
    within(CONNECT_WITHIN_MS * this.session.timeoutScale, undefined, open)
      .then((upstream) => pipeline(socket, upstream, socket).finally(() => upstream.destroy()))
      .catch(() => socket.destroy());
  }

  private track(server: string, socket: Socket): void {
    const watched = this.connections.get(server);
    const sockets = watched ?? new Set();
    if (!socket.destroyed) sockets.add(socket.once("close", () => sockets.delete(socket)));
    if (watched) return;
    this.connections.set(server, sockets);
    void this.watch(server, sockets);
  }

  /** Closes the connections to a server that fails, since a client would take half a minute to notice. */
  private async watch(server: string, sockets: Set<Socket>): Promise<void> {
    const { timeoutScale } = this.session;
    for (let failures = 0; sockets.size > 0 && failures < CHECK.failures; await sleep(CHECK.everyMs * timeoutScale)) {
      const probe = (signal: AbortSignal) => this.session.kube(server).assertReady(signal);
      failures = await within(CHECK.withinMs * timeoutScale, undefined, probe).then(
        () => 0,
        () => failures + 1,
      );
    }
    this.connections.delete(server);
    for (const socket of sockets) socket.destroy();
  }
}

/** Forwards a free port for as long as `work` runs, and gives it the API's URL there. */
export function withForward<T>(session: Session, work: (url: string) => Promise<T>): Promise<T> {
  return session.drafting(session.record, async (own) => {
    const forward = new Forward(own);
    await once(forward.server.listen(0, LOOPBACK), "listening");
    return work(`https://${LOOPBACK}:${(forward.server.address() as AddressInfo).port}`).finally(() => forward.close());
  });
}

/** The port forwards of clusters whose endpoint the daemon's machine cannot reach. */
export class Forwards {
  private readonly forwards = new Map<string, Forward>();

  constructor(private readonly openSession: (record: ClusterRecord) => Promise<Session>) {}

  /** Starts the forward, or updates it. Call it again when the servers change. */
  async open(record: ClusterRecord): Promise<void> {
    const session = await this.openSession(record);
    const existing = this.forwards.get(record.name);
    if (existing) {
      existing.session.close();
      existing.session = session;
      return;
    }
    const forward = new Forward(session);
    await once(forward.server.listen(record.localPort, LOOPBACK), "listening").catch((error: unknown) => {
      throw errnoOf(error) === "EADDRINUSE" ? new ProblemError(portTaken(record.localPort)) : error;
    });
    this.forwards.set(record.name, forward);
  }

  close(name: string): void {
    this.forwards.get(name)?.close();
    this.forwards.delete(name);
  }
}
