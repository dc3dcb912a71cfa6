import {
  type Client,
  type ClusterEvent,
  type ClusterStatus,
  type ClusterSummary,
  followEvents,
  MOST_TIMEOUT_SCALE,
  messageOf,
  WATCH,
} from "@quorate/sdk/internal";
import { stepLabel } from "../render/lines.ts";

const EVENTS_KEPT = 50;
const EVENTS_SINCE_MS = 60 * 60_000;
const PROBE_AT_MOST_EVERY_MS = 3000;
/** Drift has no event. A cluster that is unwell is not probed unasked, since a host may be counting refused logins. */
const PROBE_READY_EVERY_MS = 5 * 60_000;

/** The monitor's events, and the start and end of each operation. */
export const isStatusChange = ({ operation, type }: ClusterEvent): boolean =>
  operation === WATCH || type === "operation.started" || type === "operation.ended";

/** Only a backstop: the daemon applies its own timeout, scaled by the cluster's `patience`. */
export const STATUS_WITHIN_MS = MOST_TIMEOUT_SCALE * 60_000;

/** What the live view knows of one cluster. */
export interface View {
  readonly summary: ClusterSummary;
  readonly status?: ClusterStatus;
  /** Why the last request failed. */
  readonly trouble?: string;
  readonly events: readonly ClusterEvent[];
  /** The running operation's steps: how many are done and planned, and those under way. */
  readonly progress: { readonly done: number; readonly planned: number; readonly running: ReadonlyMap<string, string> };
}

/** Follows one cluster's events, and asks for its status when they say that it has changed. */
export class Watched implements View {
  trouble: string | undefined;
  readonly events: ClusterEvent[] = [];
  progress = { done: 0, planned: 0, running: new Map<string, string>() };
  private readonly stop = new AbortController();
  private outdated: boolean;
  private probing = false;
  private probedAt = Date.now();

  constructor(
    private readonly client: Client,
    public summary: ClusterSummary,
    public status?: ClusterStatus,
  ) {
    this.outdated = !status;
    if (!status) this.probedAt = 0;
    this.follow().catch((error: unknown) => {
      this.trouble = messageOf(error);
    });
  }

  tick(summary: ClusterSummary): void {
    this.summary = summary;
    const age = Date.now() - this.probedAt;
    const due = this.outdated || (this.status?.phase === "Ready" && age > PROBE_READY_EVERY_MS);
    if (due && !this.probing && age > PROBE_AT_MOST_EVERY_MS) void this.probe();
  }

  end(): void {
    this.stop.abort();
  }

  private async probe(): Promise<void> {
    [this.outdated, this.probing] = [false, true];
    try {
      this.status = await this.client.request("cluster.status", { name: this.summary.name }, STATUS_WITHIN_MS);
      this.trouble = undefined;
    } catch (error) {
      [this.outdated, this.trouble] = [true, messageOf(error)];
    }
    [this.probing, this.probedAt] = [false, Date.now()];
  }

  private async follow(): Promise<void> {
    const query = { name: this.summary.name, since: new Date(Date.now() - EVENTS_SINCE_MS).toISOString() };
    for await (const event of followEvents(this.client, query, this.stop.signal)) {
      this.count(event);
      if (isStatusChange(event) || event.type === "operation.warning" || event.type === "step.failed")
        this.events.splice(0, this.events.push(event) - EVENTS_KEPT);
      const changes = isStatusChange(event) || event.type === "step.succeeded";
      if (changes && event.time >= (this.status?.observedAt ?? "")) this.outdated = true;
    }
  }

  private count({ type, step, planned }: ClusterEvent): void {
    const total = Object.values(planned ?? {}).reduce((sum, steps) => sum + steps, 0);
    if (planned || type === "operation.started") this.progress = { done: 0, planned: total, running: new Map() };
    if (!step || type === "step.progress") return;
    if (type === "step.started") this.progress.running.set(step.id, stepLabel(step));
    else this.progress.running.delete(step.id);
    if (type === "step.succeeded") this.progress.done++;
  }
}
