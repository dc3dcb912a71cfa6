// Whether the daemon could still log in to a cluster's machines after a restart, which empties its secret cache.
import { abortable, within } from "@quorate/sdk/internal";
import { digestOf } from "../cluster/digests.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { whyLockedOut } from "../operations/apply/unattended.ts";
import type { SecretCache } from "../session/secret-cache.ts";
import { type Session, silentCall } from "../session/session.ts";

/** The SSH driver hands this to `ssh` whenever it has it. It reads any other secret only when a host asks for it. */
const AGENT = "SSH_AUTH_SOCK";
/** A consent to a host's key, which `ssh` then keeps. */
const HOST_KEY = "host-key ";
/** A slower trial goes on, and a later `status` has its result. */
const WAIT_FOR_TRIAL_MS = 3000;

interface Trial {
  /** The digest of the hosts that were tried, and of how to log in to them. */
  readonly logins: string;
  readonly ended: Promise<void>;
  failed?: boolean;
}

const loginsOf = ({ spec }: ClusterRecord): string => digestOf(spec.driver, spec.servers, spec.agents);

export class Lockouts {
  /** By cluster id. */
  private readonly trials = new Map<string, Trial>();

  constructor(private readonly secrets: SecretCache) {}

  /** The names of the secrets that the logins depend on. The session must have listed its machines. */
  async neededBy(session: Session): Promise<string[]> {
    const read = this.secrets.readByDriver(session.record.name);
    const needed = read.filter((name) => name !== AGENT && !name.startsWith(HOST_KEY));
    if (needed.length > 0 || !read.includes(AGENT)) return needed;
    return (await this.failsWithoutAgent(session)) ? [AGENT] : [];
  }

  /** Only a login tells. One that has failed is never tried again, so a host sees one for each start of the daemon. */
  private async failsWithoutAgent(session: Session): Promise<boolean> {
    const { record } = session;
    const last = this.trials.get(record.id);
    const stands = last?.failed !== false || last.logins === loginsOf(record);
    const answers = [...session.machines.values()].some(({ state }) => state === "running");
    const trial = (stands && last) || (answers ? this.begin(session) : undefined);
    if (!trial) return false;
    await within(WAIT_FOR_TRIAL_MS, undefined, (signal) => abortable(trial.ended, signal)).catch(() => undefined);
    return trial.failed === true;
  }

  private begin(session: Session): Trial {
    const trial: Trial = {
      logins: loginsOf(session.record),
      // It outlives the request, and has a deadline of its own.
      ended: whyLockedOut(session, silentCall(new AbortController().signal))
        .catch(() => undefined)
        .then((why) => {
          trial.failed = why !== undefined;
        }),
    };
    this.trials.set(session.record.id, trial);
    return trial;
  }
}
