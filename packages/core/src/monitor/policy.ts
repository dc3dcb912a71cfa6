// A policy is something that the daemon does for a cluster unasked, when the cluster's spec turns it on.
import type { ClusterRecord } from "../cluster/record.ts";
import type { Report } from "../engine/events.ts";
import type { Probe } from "./status-changes.ts";

/** A policy at work on one cluster, for as long as that is idle. */
export interface PolicyRun {
  /** Called after each probe, unless an earlier policy has started an operation. */
  onProbe?(probe: Probe): Promise<void>;
  /** Called each second with the latest probe, and holds up no other. */
  onTick?(probe: Probe, signal: AbortSignal): Promise<void>;
  /** The daemon was suspended or the clock has jumped, so no timer holds. */
  startOver?(): void;
}

export interface Policy {
  /** `undefined` if the spec does not turn it on. */
  start(record: ClusterRecord, report: Report): PolicyRun | undefined;
  /** For `status`: that the policy is failing, and what to do. */
  trouble?(record: ClusterRecord): Promise<{ problem: string; advice: string } | undefined>;
}
