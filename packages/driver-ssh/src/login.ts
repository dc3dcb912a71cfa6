// What a login has to go on, whether ssh2 or `ssh` makes it.
import type { Secrets } from "@quorate/sdk";
import type { Destination, HostConfig } from "./config.ts";

export const CONNECT_WITHIN_MS = 8000;
export const LOGIN_WITHIN_MS = 30_000;
export const ALIVE_EVERY_MS = 3000;
/** A connection is given up after this many keepalives. */
export const MOST_UNANSWERED = 3;

/** The cluster that connections are opened for. */
export interface Caller {
  /** Keeps one cluster from using another's logins. */
  readonly scope: string;
  /** For the driver's own files. */
  readonly folder: string;
  readonly secrets: Secrets;
  readonly timeoutScale: number;
  resolve(destination: Destination, secrets: Secrets): Promise<HostConfig>;
}

export interface Login {
  readonly destination: Destination;
  readonly config: HostConfig;
  readonly caller: Caller;
}
