// Everything that a daemon does to the outside passes through here, takes time, and may meet a fault.
import { unknownOutcome } from "../../packages/sdk/src/internal.ts";
import { keepingQuorum } from "./checks.ts";
import { SILENCE } from "./model/etcd.ts";

const SILENCE_LASTS_MS = 10_000;

export class Wire {
  /** Its daemon has crashed: nothing more is sent, and no answer arrives. What was sent runs on. */
  cut = false;
  /** As first seen. The user accepts a new one between operations. */
  hostKeys = new Map();

  constructor(site, faults) {
    Object.assign(this, { site, faults });
  }

  /**
   * `kind` is `look`, `command`, `write`, `membership` or `record`. Without a `host`, the driver or the disk answers.
   * `act` runs at the other end, and gives the answer, an error or `SILENCE`.
   */
  send(call, act) {
    const { what, kind, host, signal, takesMs = 0 } = call;
    const { site } = this;
    const { clock, dice } = site;
    // A slow command may outlive the operation that was allowed to send it.
    const { allowsOutage } = site.consent;
    return new Promise((resolve, reject) => {
      if (this.cut) return;
      if (signal?.aborted) return reject(signal.reason);
      const fault = this.faults.strike(what, kind, host);
      if (fault?.crash === "before") return fault.now();

      const abort = () => this.cut || reject(signal.reason);
      signal?.addEventListener("abort", abort);
      const settle = (answer) => {
        signal?.removeEventListener("abort", abort);
        if (this.cut) return;
        if (answer instanceof Error) reject(answer);
        else resolve(answer);
      };
      const unanswered = (ms) => clock.after(ms, () => settle(unknownOutcome("no-answer", `no answer to ${what}`)));

      let ms = (dice.between(1, 10) + takesMs) * (host?.slowness ?? 1);
      if (kind === "command") {
        ms += Math.max(0, host.lockedUntil - clock.now);
        host.lockedUntil = clock.now + ms;
      }
      const boots = host?.boots;
      clock.after(ms, () => {
        if (host && (host.power !== "on" || host.boots !== boots))
          return unanswered(host.power === "silent" ? SILENCE_LASTS_MS : 0);
        // Aborting ends a command, unless it is too far along.
        if (kind === "command" && signal.aborted && dice.chance(0.5)) return settle(signal.reason);
        const answer =
          fault?.lose === "request" ? SILENCE : kind === "look" ? act() : keepingQuorum(site, call, allowsOutage, act);
        if (!this.cut && (fault?.crash === "after" || fault?.harm)) fault.now();
        if (answer === SILENCE || fault?.lose) unanswered(fault?.lose && dice.chance(0.5) ? 0 : SILENCE_LASTS_MS);
        else settle(answer);
      });
      if (fault?.crash === "during") fault.now();
    });
  }
}
