// What the daemon and a plug-in's process tell each other, over its standard streams.
import type { BusAddress, Problem } from "@quorate/sdk/internal";

export interface HostOrders {
  readonly name: string;
  /** A package's name, or a path. */
  readonly source: string;
  readonly home: string;
  readonly folder: string;
  readonly bus: BusAddress;
}

/** Without an error, the driver is being served. */
export interface HostReport {
  readonly error?: Problem;
}

/** Tells a report from what the plug-in itself prints. */
export const REPORT_MARK = "quorate-driver-host ";
