import type { Driver, DriverDefaults } from "@quorate/sdk";
import type { ClusterRecord } from "../cluster/record.ts";
import { type Save, Session } from "../machine/session.ts";
import type { Vault } from "./vault.ts";

export interface Drivers {
  all(): Promise<readonly Driver[]>;
  get(name: string): Promise<Driver>;
  /** From the daemon's config file, for clients that resolve nothing. */
  defaults(): Promise<DriverDefaults>;
}

/** Opens clusters, each with its driver and its secrets. */
export class Sessions {
  constructor(
    private readonly drivers: Drivers,
    readonly vault: Vault,
  ) {}

  async open(record: ClusterRecord, save?: Save): Promise<Session> {
    return new Session(record, await this.drivers.get(record.spec.driver.name), this.vault.of(record.name), save);
  }
}
