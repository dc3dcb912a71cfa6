import type { BusAddress, BusUser } from "@quorate/sdk/internal";
import type { ConnectionOptions, NatsConnection } from "nats";
import { type Permissions, permissionsOf } from "./permissions.ts";

export interface Account extends BusUser {
  readonly password: string;
}

/** The daemon's own nats-server, or a cluster that it has joined. */
export interface Bus {
  readonly connection: NatsConnection;
  /** With the daemon's own credentials. */
  readonly address: BusAddress;
  readonly pid: number | null;
  /** Makes the server accept exactly these users. Absent if someone else runs the server. */
  admit?(accounts: readonly Account[]): Promise<void>;
  stop(): Promise<void>;
}

export const DAEMON_CONNECTION: ConnectionOptions = {
  name: "quorate daemon",
  // Separate from every client's inbox, so that no client can read or forge JetStream's replies.
  inboxPrefix: "_DAEMON",
  maxReconnectAttempts: -1,
  reconnectTimeWait: 100,
  ignoreAuthErrorAbort: true,
};

/** One of the `users` in nats-server's configuration. */
export const serverEntry = (
  account: Omit<Account, "createdAt">,
  subjectRoot: string,
): { user: string; password: string; permissions: Permissions } => ({
  user: account.name,
  password: account.password,
  permissions: permissionsOf(account, subjectRoot),
});
