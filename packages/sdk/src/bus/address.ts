// The address of a NATS bus, and the connection settings that every part of Quorate uses.
import { readFile } from "node:fs/promises";
import { checkServerIdentity, type PeerCertificate } from "node:tls";
import { type ConnectionOptions, connect, credsAuthenticator, ErrorCode, type NatsConnection } from "nats";
import { errnoOf, failure, problemOf, refusal } from "../problem.ts";

export interface BusAddress {
  /** One server, or a comma-separated list. TLS is required for `tls://`, and for any host but the loopback. */
  readonly url: string;
  readonly user?: string;
  readonly password?: string;
  /** A NATS credentials file, instead of a password. */
  readonly credsFile?: string;
  /** The CA of the server's certificate. The default is the system's. */
  readonly caFile?: string;
  /** A client certificate, for a server that wants one. */
  readonly certFile?: string;
  readonly keyFile?: string;
  readonly inboxPrefix?: string;
  /** What requests' subjects begin with, in place of `quorate.v1`. An admin on a joined NATS cluster has its own. */
  readonly subjectRoot?: string;
}

/** The `nats` CLI reads the same variables, except for the last two. */
const VARIABLES = {
  url: "NATS_URL",
  user: "NATS_USER",
  password: "NATS_PASSWORD",
  credsFile: "NATS_CREDS",
  caFile: "NATS_CA",
  certFile: "NATS_CERT",
  keyFile: "NATS_KEY",
  inboxPrefix: "NATS_INBOX_PREFIX",
  subjectRoot: "QUORATE_SUBJECT_ROOT",
} as const satisfies Record<keyof BusAddress, string>;

/** A user's name has no dot, so one user's inbox subjects never fall under another's prefix. */
export const inboxOf = (user: string): string => `_INBOX_${user}`;

export const variablesOf = (address: BusAddress): Record<string, string> =>
  Object.fromEntries(
    Object.entries(VARIABLES).flatMap(([key, name]) => {
      const value = address[key as keyof BusAddress];
      return value ? [[name, value]] : [];
    }),
  );

/** Reads the address from the variables that `quorate daemon env` and `quorate daemon user add` print. */
export function busFromEnvironment(env: NodeJS.ProcessEnv = process.env): BusAddress {
  const given = Object.entries(VARIABLES).flatMap(([key, name]) => (env[name] ? [[key, env[name]]] : []));
  const { url, ...rest }: Partial<BusAddress> = Object.fromEntries(given);
  if (!url) throw refusal("no-bus", "NATS_URL is not set", "Use the variables that `quorate daemon user add` printed.");
  return { url, ...rest };
}

export const isLoopback = (host: string): boolean => /^(localhost|127(\.\d+){3}|::1)$/.test(host);

function serversIn(url: string): URL[] {
  return url.split(",").map((each) => {
    const text = each.includes("://") ? each.trim() : `nats://${each.trim()}`;
    const server = URL.canParse(text) ? new URL(text) : undefined;
    if (server?.hostname && /^(nats|tls):$/.test(server.protocol) && !server.username && !server.password)
      return server;
    // The URL is not quoted, since it may hold a password.
    throw refusal(
      "bad-bus",
      "The bus's URL is not nats://HOST:PORT or tls://HOST:PORT",
      "A user and a password go in NATS_USER and NATS_PASSWORD, and not in the URL.",
    );
  });
}

const hostOf = ({ hostname }: URL): string => hostname.replace(/^\[|\]$/g, "");

/** nats.js ignores the URL's scheme, and verifies a server given by IP address against the name `localhost`. */
function tlsFor(servers: readonly URL[], { caFile, certFile, keyFile }: BusAddress): ConnectionOptions["tls"] {
  const hosts = servers.map(hostOf);
  if (servers.every(({ protocol }) => protocol === "nats:") && hosts.every(isLoopback) && !caFile) return undefined;
  const isOneOfOurs = (_host: string, certificate: PeerCertificate): Error | undefined => {
    const faults = hosts.map((host) => checkServerIdentity(host, certificate));
    return faults.includes(undefined) ? undefined : faults[0];
  };
  return Object.assign({ caFile, certFile, keyFile }, { host: hosts[0], checkServerIdentity: isOneOfOurs });
}

function explain(error: unknown, { url, user }: BusAddress): Error {
  const code = errnoOf(error);
  if (code === ErrorCode.AuthorizationViolation)
    return refusal(
      "unauthorized",
      `The bus at ${url} did not let ${user ?? "this client"} in`,
      "Check the user and the password.",
    );
  if (code === ErrorCode.ServerOptionNotAvailable)
    return refusal("tls-required", `The bus at ${url} offers no TLS`, "TLS is required except on loopback.");
  const cause = problemOf((error as { chainedError?: unknown }).chainedError ?? error).message;
  const hint = /certificate/i.test(cause)
    ? "Use a name that is in its certificate, and give its CA in NATS_CA."
    : undefined;
  return failure("bus-unreachable", `Cannot connect to the bus at ${url}: ${cause}`, hint);
}

export async function connectBus(address: BusAddress, more: ConnectionOptions): Promise<NatsConnection> {
  const servers = serversIn(address.url);
  try {
    return await connect({
      servers: servers.map(({ host }) => host),
      noRandomize: true,
      resolve: false,
      tls: tlsFor(servers, address),
      user: address.user,
      pass: address.password,
      authenticator: address.credsFile ? credsAuthenticator(await readFile(address.credsFile)) : undefined,
      inboxPrefix: address.inboxPrefix,
      timeout: 3000,
      // Frequent pings are the only way to notice that a server has become unreachable.
      pingInterval: 3000,
      maxPingOut: 3,
      reconnectTimeWait: 200,
      reconnectJitter: 50,
      reconnectJitterTLS: 50,
      ...more,
    });
  } catch (error) {
    throw explain(error, address);
  }
}
