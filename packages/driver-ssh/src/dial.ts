// Opens one SSH connection. ssh2 logs in where a known host takes a plain key, and `ssh` itself everywhere else.
import { once } from "node:events";
import { existsSync } from "node:fs";
import { connect } from "node:net";
import type { Duplex } from "node:stream";
import { abortable, messageOf, ProblemError, sleep, unknownOutcome, within } from "@quorate/sdk";
import ssh2, { type Client, type ServerHostKeyAlgorithm } from "ssh2";
import type { Destination, HostConfig } from "./config.ts";
import { algorithmsFor, faultOfKey, type KnownKey, plainKnownKeys } from "./host-keys.ts";
import { type Identity, notLetIn, PASSWORD, plainIdentities } from "./identities.ts";
import {
  ALIVE_EVERY_MS,
  type Caller,
  CONNECT_WITHIN_MS,
  LOGIN_WITHIN_MS,
  type Login,
  MOST_UNANSWERED,
} from "./login.ts";
import { logInWithOpenSsh } from "./master.ts";
import { SECRETS } from "./settings.ts";

/** A busy sshd drops connections before their login (MaxStartups), and is worth asking again. */
const TRIES = 8;

export type Transport = (signal: AbortSignal) => Promise<Duplex>;

interface PlainKeys {
  readonly known: readonly [KnownKey, ...KnownKey[]];
  readonly identities: readonly Identity[];
}

/** The host wants an algorithm or a method that `ssh` may have. */
class BeyondSsh2 extends Error {}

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

/** The keys with which ssh2 logs in just as `ssh` would, if it can. */
async function plainKeysOf({ destination, config, caller: { secrets } }: Login): Promise<PlainKeys | undefined> {
  // The password is not read here, since the daemon takes a secret that is read for one that is needed.
  const hasMore = existsSync(secrets.get(SECRETS.agent) ?? "") || [...secrets.keys()].includes(SECRETS.password);
  if (hasMore || config.openSsh?.plain === false) return undefined;
  const [[first, ...others], identities] = await Promise.all([
    plainKnownKeys(destination, config),
    plainIdentities(config),
  ]);
  return first && identities.length > 0 ? { known: [first, ...others], identities } : undefined;
}

function refusalOf({ destination, config }: Login, { identities }: PlainKeys, methods: readonly string[]): Error {
  const message = `${destination.host} did not let ${config.user} in with ${identities.map(({ path }) => path).join(", ")}`;
  const triesKerberos = config.openSsh?.settings.get("gssapiauthentication")?.includes("yes");
  if (triesKerberos && methods.includes("gssapi-with-mic")) return new BeyondSsh2(message);
  const asks = config.openSsh && methods.some((method) => method === "password" || method === "keyboard-interactive");
  return notLetIn(message, asks ? [PASSWORD] : []);
}

async function logIn(transport: Transport, login: Login, keys: PlainKeys): Promise<Client> {
  const { destination, config, caller } = login;
  const sock = await within(CONNECT_WITHIN_MS * caller.timeoutScale, undefined, transport);
  const client = new ssh2.Client();
  const untried = [...keys.identities];
  const ready = new Promise<void>((resolve, reject) => {
    sock.on("error", reject).once("close", () => reject(new Error("the connection was closed")));
    client.on("error", (error) => reject(/no matching/.test(error.message) ? new BeyondSsh2(error.message) : error));
    client.once("ready", resolve).connect({
      sock,
      username: config.user,
      readyTimeout: 0,
      keepaliveInterval: ALIVE_EVERY_MS * caller.timeoutScale,
      keepaliveCountMax: MOST_UNANSWERED,
      algorithms: { serverHostKey: algorithmsFor(keys.known) as ServerHostKeyAlgorithm[] },
      hostVerifier(key: Buffer): boolean {
        const fault = faultOfKey(key, keys.known, destination.host, config);
        if (fault) reject(fault);
        return !fault;
      },
      authHandler(methods, _partly, next): void {
        const identity = untried.shift();
        if (identity) next({ type: "publickey", username: config.user, key: identity.key });
        else reject(refusalOf(login, keys, methods));
      },
    });
  });
  try {
    await within(LOGIN_WITHIN_MS * caller.timeoutScale, undefined, (signal) => abortable(ready, signal));
    return client.on("error", () => sock.destroy());
  } catch (error) {
    sock.destroy();
    throw error;
  }
}

async function retrying({ destination, config }: Login, attempt: () => Promise<Client>): Promise<Client> {
  for (let tries = 1; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      if (error instanceof ProblemError && error.problem.code !== "timeout") throw error;
      if (error instanceof BeyondSsh2 && config.openSsh) throw error;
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

export async function dial(
  destination: Destination,
  caller: Caller,
  transportTo: (config: HostConfig) => Promise<Transport>,
): Promise<Client> {
  const config = await caller.resolve(destination, caller.secrets);
  const login = { destination, config, caller };
  const keys = await plainKeysOf(login);
  if (keys) {
    const transport = await transportTo(config);
    try {
      return await retrying(login, () => logIn(transport, login, keys));
    } catch (error) {
      if (!(error instanceof BeyondSsh2)) throw error;
    }
  }
  const { openSsh } = config;
  if (!openSsh) throw notLetIn(`The key of ${destination.host}, ${config.identityFiles}, cannot be read`, []);
  return retrying(login, () => logInWithOpenSsh(login, openSsh));
}
