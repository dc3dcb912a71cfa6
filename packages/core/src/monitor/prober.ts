import { type Call, type Machine, type Problem, problemOf, within } from "@quorate/sdk/internal";
import { isHealthyPhase, statusOf, unknownStatus } from "../cluster/health.ts";
import type { Observation } from "../cluster/observation.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { timeoutScaleOf } from "../cluster/record-access.ts";
import { observeListed } from "../observe/observe.ts";
import { type Session, silentCall } from "../session/session.ts";
import type { Sessions } from "../session/sessions.ts";
import type { Probe } from "./status-changes.ts";

const MINUTE = 60_000;
const PROBE_WITHIN_MS = MINUTE;
/** Sessions are reopened this often, because a connection shows the server's certificate only when it opens. */
const SESSION_LIFE_MS = 60 * MINUTE;
/** Time until the next full probe. Refused logins are spaced to stay under fail2ban's and pam_faillock's defaults. */
const PAUSE_MS = { healthy: 5 * MINUTE, unhealthy: MINUTE / 2, failed: 3 * MINUTE, refused: 15 * MINUTE } as const;

function pauseAfter({ needs, retryable, code }: Problem): number {
  if (needs) return PAUSE_MS.refused;
  return retryable || code === "timeout" ? PAUSE_MS.unhealthy : PAUSE_MS.failed;
}

/**
 * Probes one idle cluster repeatedly. Most probes are quick ones, over connections that stay open. A full probe also
 * lists the machines and checks DNS, each of which may start a process.
 */
export class Prober {
  private open: { readonly session: Session; readonly at: number } | undefined;
  private last: { readonly probe: Probe; readonly until: number } | undefined;
  /** The machines that refused the driver's login, and are not tried again before `until`. */
  private skipped: { readonly machine: Machine; readonly until: number }[] = [];

  constructor(
    private readonly record: ClusterRecord,
    private readonly sessions: Pick<Sessions, "open">,
  ) {}

  /** A change that a quick probe finds is confirmed by a full probe. */
  async probe(hasChanges: (probe: Probe) => boolean, parent: AbortSignal): Promise<Probe> {
    try {
      return await within(PROBE_WITHIN_MS * timeoutScaleOf(this.record.spec), parent, async (signal) => {
        const quick = await this.quickProbe(silentCall(signal));
        return quick && !hasChanges(quick) ? quick : this.fullProbe(silentCall(signal));
      });
    } catch (error) {
      parent.throwIfAborted();
      this.close();
      const cause = problemOf(error);
      return this.keep({ status: unknownStatus(this.record, cause) }, pauseAfter(cause));
    }
  }

  /** Makes the next probe a full one, which also retries the skipped machines that match `mayAnswer`. */
  invalidate(mayAnswer: (machine: string) => boolean): void {
    this.last = undefined;
    this.skipped = this.skipped.filter(({ machine }) => !mayAnswer(machine.name));
  }

  close(): void {
    this.open?.session.close();
    this.open = undefined;
  }

  private async quickProbe(call: Call): Promise<Probe | undefined> {
    if (!this.last || Date.now() >= this.last.until) return undefined;
    const { probe } = this.last;
    if (!probe.observed || !this.open) return probe;
    const { dns, addons, certificates, endpoint } = probe.observed;
    const observed = await observeListed(this.open.session, "quick", call);
    return this.probeOf({ ...observed, dns, addons, certificates, endpoint: observed.endpoint ?? endpoint });
  }

  private async fullProbe(call: Call): Promise<Probe> {
    if (this.open && Date.now() - this.open.at > SESSION_LIFE_MS) this.close();
    this.open ??= { session: await this.sessions.open(this.record), at: Date.now() };
    const { session } = this.open;
    await this.list(session, call);
    const probe = this.probeOf(await observeListed(session, "health", call));
    return this.keep(probe, isHealthyPhase(probe.status.phase) ? PAUSE_MS.healthy : PAUSE_MS.unhealthy);
  }

  private async list(session: Session, call: Call): Promise<void> {
    const skipped = this.skipped.filter(({ until }) => Date.now() < until);
    const nodes = this.record.nodes.filter(({ name }) => !skipped.some(({ machine }) => machine.name === name));
    const { fleet } = skipped.length > 0 ? session.withRecord({ ...this.record, nodes }) : session;
    const listed = await fleet.list(call);
    const until = Date.now() + PAUSE_MS.refused;
    this.skipped = [...skipped, ...listed.filter(({ refuses }) => refuses).map((machine) => ({ machine, until }))];
    session.machines.clear();
    session.unclaimed.clear();
    session.remember(...skipped.map(({ machine }) => machine), ...listed);
  }

  private probeOf(observed: Observation): Probe {
    return { status: statusOf(this.record, observed), observed };
  }

  private keep(probe: Probe, forMs: number): Probe {
    this.last = { probe, until: Date.now() + forMs };
    return probe;
  }
}
