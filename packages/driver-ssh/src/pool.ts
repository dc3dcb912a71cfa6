import { abortable, failure, messageOf, sleep, unknownOutcome } from "@quorate/sdk";
import type { Client, ClientChannel } from "ssh2";
import type { Destination, HostConfig } from "./config.ts";
import { dial, direct, type Transport } from "./dial.ts";
import type { Caller } from "./login.ts";

const IDLE_AFTER_MS = 60_000;
/** RFC 4254, 5.1. */
export const REASON = { prohibited: 1, connectFailed: 2 } as const;
export const reasonOf = (error: unknown): number | undefined => (error as { reason?: number } | null)?.reason;

type Opener = (client: Client, done: (error: Error | undefined, channel: ClientChannel) => void) => void;

interface Connection {
  readonly client: Client;
  sessions: number;
  channels: number;
  idle?: NodeJS.Timeout;
}

/** Pools are global: they outlive an operation, and a cluster's hosts share the pool of their jump host. */
const pools = new Map<string, Pool>();

/** The connections to one host: opened when needed, kept alive, and closed when idle. */
export class Pool {
  private readonly connections = new Set<Connection>();
  private dialling: Promise<void> | undefined;
  /** An estimate of sshd's MaxSessions, which is lowered when it refuses a session. */
  private mostSessions = 10;

  private constructor(
    private readonly destination: Destination,
    private caller: Caller,
  ) {}

  static for(destination: Destination, caller: Caller): Pool {
    const key = JSON.stringify([caller.scope, destination]);
    for (const [other, { connections, dialling }] of pools)
      if (other !== key && connections.size === 0 && !dialling) pools.delete(other);
    const pool = pools.get(key) ?? new Pool(destination, caller);
    pools.set(key, pool);
    pool.caller = caller;
    return pool;
  }

  async session(command: string, signal: AbortSignal): Promise<ClientChannel> {
    for (let refusals = 0; ; await sleep(20 * ++refusals, signal)) {
      const connection = await this.connection(({ sessions }) => sessions < this.mostSessions, signal);
      try {
        return await this.open(connection, 1, (client, done) => client.exec(command, done), signal);
      } catch (error) {
        if (reasonOf(error) === undefined) throw error;
        if (refusals === 10)
          throw failure("ssh-login", `${this.destination.host} opens no session: ${messageOf(error)}`);
        this.mostSessions = Math.max(1, Math.min(this.mostSessions, connection.sessions));
      }
    }
  }

  /** A stream to a port, as the host sees it. */
  async forward(host: string, port: number, signal: AbortSignal): Promise<ClientChannel> {
    return this.open(
      await this.connection(() => true, signal),
      0,
      (client, done) => client.forwardOut("127.0.0.1", 0, host, port, done),
      signal,
    );
  }

  /** For a host that is known to have gone, so that no later command is sent down a dead connection. */
  drop(): void {
    for (const { client } of this.connections) client.destroy();
    this.connections.clear();
  }

  private async connection(fits: (connection: Connection) => boolean, signal: AbortSignal): Promise<Connection> {
    for (;;) {
      const found = [...this.connections].find(fits);
      if (found) return found;
      this.dialling ??= this.add().finally(() => {
        this.dialling = undefined;
      });
      await abortable(this.dialling, signal);
    }
  }

  private async transportTo(config: HostConfig): Promise<Transport> {
    if (!config.jump) return direct(config);
    const jump = Pool.for(config.jump, this.caller);
    // Log in to the jump host first, so that this does not count towards this host's timeout.
    await jump.connection(() => true, new AbortController().signal);
    return (signal) => jump.forward(config.hostname, config.port, signal);
  }

  private async add(): Promise<void> {
    const client = await dial(this.destination, this.caller, (config) => this.transportTo(config));
    const connection: Connection = { client, sessions: 0, channels: 0 };
    client.setMaxListeners(0);
    for (const event of ["error", "end", "close"] as const)
      client.on(event as "close", () => this.connections.delete(connection));
    this.connections.add(connection);
    this.count(connection, 0, 0);
  }

  private count(connection: Connection, channels: number, sessions: number): void {
    connection.channels += channels;
    connection.sessions += sessions;
    clearTimeout(connection.idle);
    if (connection.channels > 0) return;
    connection.idle = setTimeout(() => {
      this.connections.delete(connection);
      connection.client.end();
    }, IDLE_AFTER_MS).unref();
  }

  private open(connection: Connection, sessions: number, opener: Opener, signal: AbortSignal): Promise<ClientChannel> {
    this.count(connection, 1, sessions);
    const opening = new Promise<ClientChannel>((resolve, reject) => {
      opener(connection.client, (error, channel) => {
        if (error) return reject(error);
        channel.on("error", () => undefined).once("close", () => this.count(connection, -1, -sessions));
        if (signal.aborted) channel.resume().close();
        resolve(channel);
      });
    }).catch((error: unknown) => {
      this.count(connection, -1, -sessions);
      throw reasonOf(error)
        ? error
        : unknownOutcome("ssh-unreachable", `The connection to ${this.destination.host} was lost: ${messageOf(error)}`);
    });
    return abortable(opening, signal);
  }
}
