// The notes in `status` about what a restart of the daemon, or of its machine, would put an end to.
import { type ClusterStatus, renewalMarginOf, repairPolicyOf, snapshotIntervalOf } from "@quorate/sdk/internal";
import type { ClusterRecord } from "../cluster/record.ts";
import { unattendedFix } from "../operations/apply/unattended.ts";
import type { Session } from "../session/session.ts";
import type { NotAtBoot } from "./boot.ts";
import type { Lockouts } from "./lockouts.ts";

const listed = (parts: readonly string[]): string => new Intl.ListFormat("en-GB").format(parts);

function policiesOf({ spec }: ClusterRecord): string[] {
  return [
    ...(snapshotIntervalOf(spec) ? ["scheduled snapshots"] : []),
    ...(renewalMarginOf(spec) ? ["certificate renewals"] : []),
    ...(repairPolicyOf(spec) ? ["automatic repairs"] : []),
  ];
}

export class Risks {
  constructor(
    private readonly lockouts: Lockouts,
    private readonly whyNotAtBoot: () => Promise<NotAtBoot | undefined>,
  ) {}

  /** The session is the one that observed the status. */
  async notes(session: Session, status: ClusterStatus): Promise<string[]> {
    const { record } = session;
    if (record.stage !== "built" || record.stopped) return [];
    const notes = await Promise.all([this.bootNote(record), this.lockoutNote(session, status)]);
    return notes.filter((note) => note !== undefined);
  }

  private async bootNote(record: ClusterRecord): Promise<string | undefined> {
    const work = [...policiesOf(record), ...(record.access === "forwarded" ? ["the API's forwarded port"] : [])];
    const off = work.length > 0 ? await this.whyNotAtBoot() : undefined;
    const event = off?.unsupervised ? "a crash" : "a reboot of its machine";
    return off && `${off.why}, so ${event} would stop ${listed(work)}: ${off.fix}`;
  }

  private async lockoutNote(session: Session, { paused }: ClusterStatus): Promise<string | undefined> {
    const { record } = session;
    const [work, fix] = [policiesOf(record), unattendedFix(record.spec)];
    if (work.length === 0) return undefined;
    if (paused) return `${listed(work)} have stopped, since the daemon cannot log in by itself. ${fix}`;
    const needed = await this.lockouts.neededBy(session);
    if (needed.length === 0) return undefined;
    return `${listed(work)} would stop when the daemon restarts, since it logs in with ${listed(needed.map((name) => `\`${name}\``))}, which it does not store. ${fix} Then run \`quorate daemon stop\`, and the next \`quorate status\` checks again`;
  }
}
