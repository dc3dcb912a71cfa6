import { randomBytes } from "node:crypto";
import { DAEMON_USER, LOCAL_USER } from "../engine/sender.ts";
import { natsAccounts } from "./accounts.ts";
import type { Account } from "./bus.ts";
import type { Listener } from "./listener.ts";

export const newPassword = (): string => randomBytes(24).toString("hex");

export interface ServerSettings extends Listener {
  readonly passwords: { readonly daemon: string; readonly local: string };
}

/** nats-server's configuration, of which JSON is a subset. */
export function natsConfig({ listen, tls, passwords }: ServerSettings, accounts: readonly Account[]): string {
  const local = { name: LOCAL_USER, role: "admin", password: passwords.local } as const;
  const config = {
    listen,
    tls: tls && { cert_file: tls.certFile, key_file: tls.keyFile, timeout: 5 },
    max_payload: 8 * 2 ** 20,
    logtime: false,
    // The stream has its own limit. The default, a share of the free space, would refuse it on a full disk.
    jetstream: { store_dir: ".", max_file_store: 2 ** 50 },
    accounts: natsAccounts({ user: DAEMON_USER, password: passwords.daemon }, [local, ...accounts]),
  };
  return JSON.stringify(config, null, 2);
}
