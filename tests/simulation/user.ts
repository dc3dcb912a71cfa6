// Asks for changes while faults strike, and sees them through once they have stopped.
import { nodesIn } from "../../packages/core/src/cluster/record-access.ts";
import { isBeyondRepair } from "./checks.ts";
import { Client } from "./client.ts";
import { Daemon } from "./daemon.ts";
import { Faults, LOSSES } from "./faults.ts";

const MOST_ROUNDS = 5;
const LATER_COMMANDS = [
  "apply",
  "apply",
  "repair",
  "repair",
  "scale",
  "autoRepair",
  "autoRepair",
  "renew",
  "rekey",
  "restart",
  "recover",
  "restore",
];
/** What `recover` says with no data to start from, or no host to put it on. */
const NOTHING_LEFT = ["no-survivor", "no-server"];
const EDITS = ["grow", "shrink", "swap", "reorder", "rename", "revert", "revert"];

export class User {
  #edited = false;
  #declaredLost = new Set();

  constructor(site, file, bind) {
    Object.assign(this, { site, file });
    this.faults = new Faults(site, { crash: () => this.daemon.crash(), edit: () => this.#editMidway() });
    this.daemon = new Daemon(site, this.faults, bind);
    this.client = new Client(site, this.daemon, file);
  }

  /** Reads the plan, and agrees to it. */
  run(command, meanwhile) {
    return this.client.planned(command, this.#requestFor(command), meanwhile);
  }

  async weatherFaults(first) {
    const { site, faults } = this;
    const { dice } = site;
    faults.begin();
    const { error } = await this.#runRashly(first);
    for (let more = dice.between(0, error ? 3 : 1); this.#edited || more > 0; more--) {
      if (dice.chance(0.5)) this.#meddle();
      await site.clock.sleep(dice.span(200, 60_000));
      const possible = LATER_COMMANDS.filter((command) => command !== "restore" || site.snapshots.length > 0);
      await this.#runRashly(site.record && !(this.#edited && dice.chance(0.5)) ? dice.pick(possible) : "apply");
    }
    await faults.end();
  }

  #requestFor(command) {
    const { site, file } = this;
    const servers = command === "scale" ? site.dice.between(1, site.borrowed ? file.servers.length : 4) : undefined;
    site.log("user", command === "apply" ? `apply: ${file}` : `${command}${servers ? ` to ${servers}` : ""}`);
    if (command === "apply") return { spec: file.spec };
    if (command !== "recover" && command !== "restore") return { name: "demo", servers };
    const off = [...site.hosts.values()].filter(({ power }) => power !== "on");
    // A driver can destroy a machine that is only off. A borrowed host has to stay off.
    const lost = site.borrowed ? this.#deadHosts() : off;
    for (const host of lost) this.#declaredLost.add(host);
    const snapshot = command === "restore" ? site.dice.pick(site.snapshots).id : undefined;
    return { name: "demo", lost: lost.map(({ name }) => name), snapshot };
  }

  /** The world may change while the plan is read, and the operation may be cancelled at any time. */
  async #runRashly(command) {
    const { site, client } = this;
    const { clock, dice } = site;
    this.#edited = false;
    const cancelling = dice.chance(0.4) ? dice.span(20, 30_000) : undefined;
    const timers = [];
    client.onBegin = () => cancelling && timers.push(clock.after(cancelling, () => this.#cancel()));
    const meanwhile = () => {
      this.#meddle();
      return clock.sleep(dice.span(200, 120_000));
    };
    try {
      if (command === "autoRepair") {
        if (dice.chance(0.7)) this.faults.harm(dice.pick(["loses power", "dies"]));
        return await client.autoRepair();
      }
      if (dice.chance(0.25)) return await client.unplanned(command, this.#requestFor(command), dice.chance(0.6));
      return await this.run(command, dice.chance(0.2) ? meanwhile : undefined);
    } finally {
      client.onBegin = undefined;
      for (const timer of timers) clock.cancel(timer);
    }
  }

  #meddle() {
    const { dice } = this.site;
    if (dice.chance(0.7)) this.file.touch(dice.chance(0.25));
    else this.faults.harm(dice.pick(["loses power", "loses power", dice.pick(LOSSES)]));
  }

  #cancel() {
    this.site.log("user", "cancels");
    this.client.cancel();
  }

  /** Gives how it ended. */
  async seeThrough() {
    const { site, file } = this;
    site.log("user", "sees that the faults have stopped");
    file.putBack();
    if (isBeyondRepair(site)) await this.#seeRefused();
    if (isBeyondRepair(site) || site.record?.rebuild) {
      const { error } = await this.#runCalmly("recover");
      if (NOTHING_LEFT.includes(error?.code)) return this.#seeNothingLeft(error);
    }
    this.#heedWarnings();
    if (site.record && site.dice.chance(0.3)) await this.#runCalmly("repair");
    for (let round = 0; round < MOST_ROUNDS; round++) {
      for (const node of file.nodes) if (this.#isDead(node)) file.replace(node.name, site.dice.chance(0.5));
      if (site.record?.rebuild) await this.#recoverOntoNewHosts();
      const { error } = await this.#runCalmly("apply");
      if (!error) return "converged";
      if (!site.record) continue;
      const repaired = await this.#runCalmly("repair");
      // No rollout begins without every host, so the hosts are replaced first.
      if (["unhealthy", "cannot-change"].includes(error.code) && /^host-(away|unreachable)$/.test(repaired.error?.code))
        file.sans = site.record.spec.api?.sans ?? [];
      const unsafe = [error.code, repaired.error?.code].includes("would-lose-quorum");
      if (unsafe && (repaired.error || round > 0)) file.takeFrom(site.record);
    }
    site.violate("convergence", `${MOST_ROUNDS} rounds of apply and repair were not enough`);
  }

  /** A command may be refused now, even by a later round of its planning, and may fail only for a node that is lost. */
  async #runCalmly(command, again = false) {
    const { site } = this;
    const mayStall = command === "apply" && this.#rollMayStall();
    const outcome = await this.run(command);
    const { code, message, refused } = outcome.error ?? {};
    if (code === "still-broken" && !again) return this.#runCalmly(command, true);
    // A machine that was off shows its loss only once it has been started.
    const declined = refused || code === "would-lose-quorum" || code === "server-lost";
    const neverJoined = code === "host-unreachable" && nodesIn(site.record).some((node) => this.#isDead(node));
    const excused = declined || neverJoined || (code === "host-away" && this.#deadHosts().length > 0) || mayStall;
    if (outcome.state === "failed" && !excused) site.violate("convergence", `${command} failed: ${message}`);
    if (code === "no-quorum" && site.etcd.works) site.violate("convergence", `etcd works, but: ${message}`);
    this.#heedWarnings();
    return outcome;
  }

  /** A rollout goes on for a node that it has half changed, and without a host that is away, as far as it can. */
  #rollMayStall() {
    const { site } = this;
    if (!site.record?.roll) return false;
    const isWell = ({ name, voted }) => site.isUp(name) && (!voted || site.hostOf(name).servesApi);
    const halfChanged = site.record.nodes.some(({ name, voted }) => {
      const disk = site.hostOf(name)?.disk;
      return disk?.marks.rolling && (!voted || disk.member);
    });
    return this.#deadHosts().length > 0 || (halfChanged && !site.record.nodes.every(isWell));
  }

  /** A recovery from a server that was leaving cannot end while every server that stays is dead. */
  #recoverOntoNewHosts() {
    const { site, file, client } = this;
    const spec = { ...file.spec, api: site.record.spec.api };
    return client.planned("recover", { ...this.#requestFor("recover"), spec });
  }

  #isDead({ machine }) {
    return this.site.hosts.get(machine?.host)?.dead;
  }

  async #seeRefused() {
    const { state, error } = await this.run("repair");
    // It may first try to start a majority that has data.
    if (state !== "refused" && error?.code !== "no-quorum")
      this.site.violate("convergence", `quorum is lost for good, and repair has ${state}`);
  }

  #seeNothingLeft({ message }) {
    const { site } = this;
    if (site.etcd.voters.some((member) => site.holds(member)))
      site.violate("convergence", `a voter has data, but: ${message}`);
    return "refused";
  }

  /** Those that the record has. */
  #deadHosts() {
    const { hosts, record } = this.site;
    return [...hosts.values()].filter(
      ({ dead, owner }) => dead && record.nodes.some(({ slot }) => slot === owner?.slot),
    );
  }

  /** Only the user can wipe a borrowed host that left while it was out of reach, or clear its marker. */
  #heedWarnings() {
    const { site, daemon } = this;
    if (!site.borrowed) return;
    for (const host of site.hosts.values()) {
      const { name, owner } = host;
      if (!owner || site.record?.nodes.some(({ slot }) => slot === owner.slot)) continue;
      const warned = daemon.warnings.some((warning) => warning.startsWith(`${name} has left`));
      if (!host.isBlank && !warned && !this.#declaredLost.has(host)) continue;
      site.log("user", `uninstalls ${host.id}`);
      host.wipe();
      if (site.kube.nodes.get(name)?.metadata.annotations === undefined) site.kube.nodes.delete(name);
    }
  }

  #editMidway() {
    const { site, client, file } = this;
    if (!client.following) return;
    if (site.dice.chance(0.3)) return file.touch(site.dice.chance(0.25));
    const how = site.dice.pick(EDITS);
    site.log("FAULT", `the user cancels, and edits the file: ${how}`);
    client.cancel();
    file.edit(how);
    this.#edited = true;
  }
}
