// What the daemon and a plug-in's process tell each other, over its standard streams.
import { type BusAddress, isMapping, type Problem, parseJson, problemOf } from "@quorate/sdk/internal";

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
const REPORT_MARK = "quorate-driver-host ";

export const lineOf = (report: HostReport): string => `${REPORT_MARK}${JSON.stringify(report)}`;

/** A program that the plug-in has started shares the stream, and may break into a report. */
export function reportIn(line: string): HostReport | undefined {
  const report = line.startsWith(REPORT_MARK) && parseJson(line.slice(REPORT_MARK.length));
  if (!isMapping(report)) return undefined;
  return report.error === undefined ? {} : { error: problemOf({ problem: report.error }) };
}
