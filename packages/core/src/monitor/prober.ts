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
/** Sessions are reopened this often, because a connection shows the server's certificate only when it opens. */
const SESSION_LIFE_MS = 60 * MINUTE;
/** Time until the next full probe. Refused logins are spaced to stay under fail2ban's and pam_faillock's defaults. */
const THOROUGH_AFTER_MS = { well: 5 * MINUTE, unwell: MINUTE / 2, failed: 3 * MINUTE, refused: 15 * MINUTE } as const;

function restAfter({ needs, retryable, code }: Problem): number {
  if (needs) return THOROUGH_AFTER_MS.refused;
  return retryable || code === "timeout" ? THOROUGH_AFTER_MS.unwell : THOROUGH_AFTER_MS.failed;
}

/**
 * Probes one idle cluster repeatedly. Most probes are quick ones, over connections that stay open. A full probe also
 * lists the machines and checks DNS, each of which may start a process.
 */
export class Prober {
  private open: { readonly session: Session; readonly at: number } | undefined;
  private last: { readonly sight: Probe; readonly until: number } | undefined;
  /** The machines that refused the driver's login, and are not tried again before `until`. */
  private shunned: { readonly machine: Machine; readonly until: number }[] = [];

  constructor(
    private readonly record: ClusterRecord,
    private readonly sessions: Pick<Sessions, "open">,
  ) {}

  /** A change that a quick probe finds is confirmed by a full probe. */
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

  /** Makes the next probe a full one, which also retries the skipped machines that match `mayAnswer`. */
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
