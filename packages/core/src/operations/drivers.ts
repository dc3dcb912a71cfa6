import type { Driver, DriverDefaults } from "@quorate/sdk/internal";
import type { ClusterRecord } from "../cluster/record.ts";
import { type Save, Session } from "../machine/session.ts";
import type { Vault } from "./vault.ts";

export interface Drivers {
  all(): Promise<readonly Driver[]>;
  get(name: string): Promise<Driver>;
  folderOf(name: string): string;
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
    const { name } = record.spec.driver;
    const lent = { secrets: this.vault.of(record.name), folder: this.drivers.folderOf(name) };
    return new Session(record, await this.drivers.get(name), lent, save);
  }
}
