// A policy is work that the daemon does for a cluster automatically, when the cluster's spec turns it on.
import type { ClusterStatus } from "@quorate/sdk/internal";
import type { ClusterRecord } from "../cluster/record.ts";
import type { Report } from "../engine/events.ts";
import type { Probe } from "./status-changes.ts";

/** A policy at work on one cluster, for as long as that is idle. */
export interface PolicyRun {
  /** Called after each probe, unless an earlier policy has started an operation. */
  onProbe?(probe: Probe): Promise<void>;
  /** Called each second with the latest probe. It runs in the background, and blocks no other policy. */
  onTick?(probe: Probe, signal: AbortSignal): Promise<void>;
  /** Called when the daemon was suspended or the clock jumped, so that the policy resets its timers. */
  startOver?(): void;
}

export interface Policy {
  /** `undefined` if the spec does not turn it on. */
  start(record: ClusterRecord, report: Report): PolicyRun | undefined;
  /** The problem and advice that `status` shows while the policy is failing. */
  trouble?(record: ClusterRecord, status: ClusterStatus): Promise<{ problem: string; advice: string } | undefined>;
  /** What `status` says of work to come that the user may want to forestall. */
  note?(record: ClusterRecord, status: ClusterStatus): string | undefined;
}
