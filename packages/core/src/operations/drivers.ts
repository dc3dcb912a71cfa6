import type { Driver, DriverDefaults } from "@quorate/sdk";

export interface Drivers {
  all(): Promise<readonly Driver[]>;
  get(name: string): Promise<Driver>;
  /** From the daemon's config file, for clients that resolve nothing. */
  defaults(): Promise<DriverDefaults>;
}
