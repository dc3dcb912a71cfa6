import { abortable, failure, messageOf, sleep, unknownOutcome } from "@quorate/sdk";
import type { Client, ClientChannel } from "ssh2";
import type { Destination } from "./config.ts";
import { type Caller, dial, direct, type Transport, throughCommand } from "./dial.ts";

const IDLE_AFTER_MS = 60_000;
const MOST_HOPS = 8;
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
    private readonly hops: number,
  ) {}

  static for(destination: Destination, caller: Caller, hops = 0): Pool {
    const key = JSON.stringify([caller.scope, destination, hops]);
    for (const [other, { connections, dialling }] of pools)
      if (other !== key && connections.size === 0 && !dialling) pools.delete(other);
    const pool = pools.get(key) ?? new Pool(destination, caller, hops);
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

  private async add(): Promise<void> {
    const { destination, caller, hops } = this;
    const config = await caller.resolve(destination);
    if (hops > MOST_HOPS)
      throw failure(
        "ssh-config",
        `The ProxyJump of ${destination.host} leads back to itself`,
        "Give the jump host `ProxyJump none`.",
      );
    const jump = config.jump && Pool.for(config.jump, caller, hops + 1);
    // Log in to the jump host first, so that this does not count towards this host's timeout.
    await jump?.connection(() => true, new AbortController().signal);
    const jumping: Transport | undefined = jump && ((signal) => jump.forward(config.hostname, config.port, signal));
    const client = await dial(
      jumping ?? (config.proxyCommand ? throughCommand(config.proxyCommand, caller.secrets) : direct(config)),
      destination,
      config,
      caller,
    );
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
