// Opens one SSH connection, and logs in.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { Duplex } from "node:stream";
import {
  abortable,
  fatalLine,
  messageOf,
  ProblemError,
  type Secrets,
  sleep,
  unknownOutcome,
  within,
} from "@quorate/sdk";
import ssh2, { type Client, type ServerHostKeyAlgorithm } from "ssh2";
import type { Destination, HostConfig } from "./config.ts";
import { algorithmsFor, knownKeysOf, verifyHostKey } from "./host-keys.ts";
import { Identities } from "./identities.ts";
import { SECRETS } from "./settings.ts";

const CONNECT_WITHIN_MS = 8000;
const LOGIN_WITHIN_MS = 30_000;
/** A busy sshd drops connections before their login (MaxStartups), and is worth asking again. */
const TRIES = 8;

/** The cluster that connections are opened for. */
export interface Caller {
  /** Keeps one cluster from using another's logins. */
  readonly scope: string;
  readonly secrets: Secrets;
  readonly timeoutScale: number;
  resolve(destination: Destination): Promise<HostConfig>;
}

export type Transport = (signal: AbortSignal) => Promise<Duplex>;

export const direct =
  ({ hostname, port }: HostConfig): Transport =>
  async (signal) => {
    const socket = connect({ host: hostname, port, noDelay: true });
    await once(socket, "connect", { signal }).catch((error: unknown) => {
      socket.destroy();
      throw signal.reason ?? error;
    });
    return socket;
  };

export const throughCommand =
  (command: string, secrets: Secrets): Transport =>
  async () => {
    const child = spawn("/bin/sh", ["-c", `exec ${command}`], {
      env: { ...process.env, SSH_AUTH_SOCK: secrets.get(SECRETS.agent) },
    });
    let errorOutput = "";
    child.stderr.on("data", (chunk) => {
      errorOutput = (errorOutput + chunk).slice(-4096);
    });
    const stream = new Duplex({
      read: () => void child.stdout.resume(),
      write: (chunk: Buffer, _encoding, done) => void child.stdin.write(chunk, () => done()),
    });
    child.stdin.on("error", () => undefined);
    child.stdout.on("data", (chunk) => stream.push(chunk) || child.stdout.pause());
    child.once("error", (error) => stream.destroy(error));
    child.once("close", () =>
      stream.destroy(new Error(`its ProxyCommand closed: ${fatalLine(errorOutput) ?? "it printed nothing"}`)),
    );
    return stream.once("close", () => child.kill());
  };

async function logIn(
  sock: Duplex,
  destination: Destination,
  config: HostConfig,
  { secrets, timeoutScale }: Caller,
): Promise<Client> {
  const client = new ssh2.Client();
  const lost = new Promise<never>((_resolve, reject) => {
    sock.on("error", reject).once("close", () => reject(new Error("the connection was closed")));
    // If the agent fails to sign, the other keys are still tried.
    client.on("error", (error) => error.level === "agent" || reject(error));
  });
  const ready = async (): Promise<void> => {
    const [known, identities] = await Promise.all([knownKeysOf(destination, config), Identities.of(config, secrets)]);
    const methods = identities.methods();
    await new Promise<void>((resolve, reject) => {
      client.once("ready", resolve).connect({
        sock,
        username: config.user,
        readyTimeout: 0,
        keepaliveInterval: 3000 * timeoutScale,
        keepaliveCountMax: 3,
        algorithms: { serverHostKey: algorithmsFor(known) as ServerHostKeyAlgorithm[] },
        hostVerifier: (key: Buffer, accept: (valid: boolean) => void) =>
          void verifyHostKey(key, known, destination.host, config, secrets).then(() => accept(true), reject),
        authHandler(_left, _partly, next): void {
          const { value } = methods.next();
          if (value) next(value);
          else reject(identities.refusal(destination.host));
        },
      });
    });
  };
  try {
    await within(LOGIN_WITHIN_MS * timeoutScale, undefined, (signal) =>
      abortable(Promise.race([ready(), lost]), signal),
    );
    return client.on("error", () => sock.destroy());
  } catch (error) {
    sock.destroy();
    throw error;
  }
}

export async function dial(
  transport: Transport,
  destination: Destination,
  config: HostConfig,
  caller: Caller,
): Promise<Client> {
  for (let tries = 1; ; tries++) {
    try {
      return await logIn(
        await within(CONNECT_WITHIN_MS * caller.timeoutScale, undefined, transport),
        destination,
        config,
        caller,
      );
    } catch (error) {
      if (error instanceof ProblemError && error.problem.code !== "timeout") throw error;
      if (tries === TRIES || !/closed|reset|lost before handshake/i.test(messageOf(error))) {
        const message = `Cannot reach ${destination.host} at ${config.hostname}:${config.port}: ${messageOf(error)}`;
        throw unknownOutcome(
          "ssh-unreachable",
          message,
          config.hints?.unreachable ?? `Check that \`ssh ${destination.host}\` works from the daemon's machine.`,
        );
      }
    }
    await sleep(tries * (100 + Math.random() * 200));
  }
}
