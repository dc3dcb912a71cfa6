// What goes wrong, and when. A seed has a few kinds of fault, so that rare ones meet.
import { COPY } from "./file.ts";

/** How likely a fault is at each kind of call, against the others. */
const WEIGHTS = { look: 0.3, command: 1, write: 1.5, record: 3, membership: 12 };

/** What may befall a machine. Each gives how long it lasts and how it ends, unless it is for good. */
const HARMS = {
  "is slow"(host, { dice }) {
    host.slowness = dice.span(10, 300);
    return [dice.span(5000, 120_000), () => Object.assign(host, { slowness: 1 })];
  },
  "loses power"(host, { dice }) {
    host.setPower(dice.pick(["off", "silent"]));
    return [dice.span(1000, 600_000), () => host.dead || host.setPower("on")];
  },
  dies(host, site) {
    host.dead = true;
    if (site.borrowed) host.setPower("silent");
    else site.removeHost(host);
  },
  "is wiped"(host, site) {
    if (!site.borrowed) return void site.removeHost(host);
    host.wipe();
    host.hostKey++;
  },
  "loses etcd's data": (host) => void host.eraseEtcd(),
  "loses a file": ({ disk }) => void (disk.marks.joined && disk.files.delete(COPY)),
};

export const LOSSES = ["dies", "is wiped", "loses etcd's data"];
const KINDS = [
  "crash",
  "crash",
  "loss",
  "edit",
  "is slow",
  "loses a file",
  "loses power",
  "loses power",
  "lose a machine",
];

export class Faults {
  #left = 0;
  #kinds = [];
  #rate = 0;
  #overAt = 0;

  /** `victims` can `crash` the daemon, and `edit` the file. */
  constructor(site, victims) {
    Object.assign(this, { site, victims });
  }

  begin() {
    const { dice } = this.site;
    this.#left = dice.between(1, 5);
    this.#rate = 1 / dice.span(15, 150);
    this.#kinds = Array.from({ length: dice.between(1, 4) }, () => dice.pick(KINDS));
  }

  /** Returns once all that passes by itself has passed. */
  end() {
    this.#left = 0;
    const { clock, hosts } = this.site;
    // A command that began on a slow machine holds its lock for as long as it takes.
    const locks = [...hosts.values()].map(({ lockedUntil }) => lockedUntil);
    return clock.sleep(Math.max(clock.now, this.#overAt, ...locks) - clock.now);
  }

  /** The fault that this call meets, if any. The wire calls `now` at the moment for it. */
  strike(what, kind, host) {
    const { site, victims } = this;
    const { dice } = site;
    if (this.#left === 0 || !dice.chance(this.#rate * WEIGHTS[kind])) return undefined;
    const fault = dice.pick(this.#kinds);
    if (fault === "loss" && kind === "record") return undefined;
    this.#left--;
    if (fault === "loss") {
      const lose = dice.pick(["request", "reply", "reply"]);
      site.log("FAULT", `the ${lose} is lost: ${what}`);
      return { lose };
    }
    if (fault === "crash") {
      const crash = dice.pick(kind === "record" ? ["before", "after"] : ["before", "during", "after"]);
      const now = () => {
        site.log("FAULT", `the daemon crashes ${crash} ${what}`);
        victims.crash();
      };
      return { crash, now };
    }
    if (fault === "edit") return { harm: true, now: victims.edit };
    const harm = fault === "lose a machine" ? dice.pick(LOSSES) : fault;
    return { harm: true, now: () => this.harm(harm, dice.chance(0.3) ? host : undefined) };
  }

  /** The plan was made for the members as they were. A fault at a call would seldom fall between the two. */
  beforeMembershipChange() {
    if (this.#left === 0 || !this.site.dice.chance(0.15)) return;
    this.#left--;
    this.harm("loses power");
  }

  harm(how, chosen) {
    const { site } = this;
    const candidates = [...site.hosts.values()].filter(({ owner, power }) => owner && power === "on");
    const host = candidates.includes(chosen) ? chosen : site.dice.pick(candidates);
    if (!host) return;
    site.log("FAULT", `${host.name} ${how}`);
    const [ms, end] = HARMS[how](host, site) ?? [];
    if (!end) return;
    this.#overAt = Math.max(this.#overAt, site.clock.now + ms);
    site.clock.after(ms, () => {
      site.log(host.name, "is itself again");
      end();
    });
  }
}
