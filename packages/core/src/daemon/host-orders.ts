// The messages between the daemon and a plug-in's process, sent over its standard streams.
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

/** This prefix tells a report from the plug-in's own output. */
const REPORT_MARK = "quorate-driver-host ";

export const lineOf = (report: HostReport): string => `${REPORT_MARK}${JSON.stringify(report)}`;

/** `undefined` for any other line. A child of the plug-in shares the stream, and its output may corrupt a report. */
export function reportIn(line: string): HostReport | undefined {
  const report = line.startsWith(REPORT_MARK) && parseJson(line.slice(REPORT_MARK.length));
  if (!isMapping(report)) return undefined;
  return report.error === undefined ? {} : { error: problemOf({ problem: report.error }) };
}
