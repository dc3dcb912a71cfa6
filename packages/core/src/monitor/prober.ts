import { type Call, type Machine, type Problem, patienceOf, problemOf, within } from "@quorate/sdk/internal";
import { isHealthyPhase, statusOf, unknownStatus } from "../cluster/health.ts";
import type { Observation } from "../cluster/observation.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { observeListed } from "../observe/observe.ts";
import { type Session, silent } from "../session/session.ts";
import type { Sessions } from "../session/sessions.ts";
import type { Probe } from "./status-changes.ts";

const MINUTE = 60_000;
const LOOK_WITHIN_MS = MINUTE;
/** A link shows a certificate only as it opens. */
const SESSION_LIFE_MS = 60 * MINUTE;
/** The refusals are spaced so as to stay under fail2ban's and pam_faillock's default limits. */
const THOROUGH_AFTER_MS = { well: 5 * MINUTE, unwell: MINUTE / 2, failed: 3 * MINUTE, refused: 15 * MINUTE } as const;

function restAfter({ needs, retryable, code }: Problem): number {
  if (needs) return THOROUGH_AFTER_MS.refused;
  return retryable || code === "timeout" ? THOROUGH_AFTER_MS.unwell : THOROUGH_AFTER_MS.failed;
}

/**
 * Looks at one idle cluster again and again. Most looks are a glance through the links that it keeps open. A thorough
 * one also lists the machines and asks DNS, which may each cost a process.
 */
export class Prober {
  private open: { readonly session: Session; readonly at: number } | undefined;
  private last: { readonly sight: Probe; readonly until: number } | undefined;
  /** The machines that have turned the driver away, and are left alone for now. */
  private shunned: { readonly machine: Machine; readonly until: number }[] = [];

  constructor(
    private readonly record: ClusterRecord,
    private readonly sessions: Pick<Sessions, "open">,
  ) {}

  /** What a glance finds new is looked at thoroughly before it is believed. */
  async probe(isNews: (sight: Probe) => boolean, parent: AbortSignal): Promise<Probe> {
    try {
      return await within(LOOK_WITHIN_MS * patienceOf(this.record.spec), parent, async (signal) => {
        const glimpsed = await this.quickProbe(silent(signal));
        return glimpsed && !isNews(glimpsed) ? glimpsed : this.fullProbe(silent(signal));
      });
    } catch (error) {
      parent.throwIfAborted();
      this.close();
      const cause = problemOf(error);
      return this.keep({ status: unknownStatus(this.record, cause) }, restAfter(cause));
    }
  }

  /** The next look is thorough, and tries again the machines that `mayAnswer`. */
  invalidate(mayAnswer: (machine: string) => boolean): void {
    this.last = undefined;
    this.shunned = this.shunned.filter(({ machine }) => !mayAnswer(machine.name));
  }

  close(): void {
    this.open?.session.close();
    this.open = undefined;
  }

  private async quickProbe(call: Call): Promise<Probe | undefined> {
    if (!this.last || Date.now() >= this.last.until) return undefined;
    const { sight } = this.last;
    if (!sight.observed || !this.open) return sight;
    const { dns, certificates, endpoint } = sight.observed;
    const observed = await observeListed(this.open.session, "quick", call);
    return this.sightOf({ ...observed, dns, certificates, endpoint: observed.endpoint ?? endpoint });
  }

  private async fullProbe(call: Call): Promise<Probe> {
    if (this.open && Date.now() - this.open.at > SESSION_LIFE_MS) this.close();
    this.open ??= { session: await this.sessions.open(this.record), at: Date.now() };
    const { session } = this.open;
    await this.list(session, call);
    const sight = this.sightOf(await observeListed(session, "health", call));
    return this.keep(sight, isHealthyPhase(sight.status.phase) ? THOROUGH_AFTER_MS.well : THOROUGH_AFTER_MS.unwell);
  }

  private async list(session: Session, call: Call): Promise<void> {
    const shunned = this.shunned.filter(({ until }) => Date.now() < until);
    const nodes = this.record.nodes.filter(({ name }) => !shunned.some(({ machine }) => machine.name === name));
    const { fleet } = shunned.length > 0 ? session.withRecord({ ...this.record, nodes }) : session;
    const listed = await fleet.list(call);
    const until = Date.now() + THOROUGH_AFTER_MS.refused;
    this.shunned = [...shunned, ...listed.filter(({ refuses }) => refuses).map((machine) => ({ machine, until }))];
    session.machines.clear();
    session.unclaimed.clear();
    session.remember(...shunned.map(({ machine }) => machine), ...listed);
  }

  private sightOf(observed: Observation): Probe {
    return { status: statusOf(this.record, observed), observed };
  }

  private keep(sight: Probe, forMs: number): Probe {
    this.last = { sight, until: Date.now() + forMs };
    return sight;
  }
}
