// A driver over the model's machines: one that makes them, as Docker's does, or borrows them, as SSH's does.
import { text } from "node:stream/consumers";
import { failure, problem, z } from "../../packages/sdk/src/internal.ts";
import { COPY } from "./file.ts";
import { execute, filesIn, halts, isChange, uninstalls } from "./model/commands.ts";

class Fleet {
  constructor(wire, { machines }) {
    Object.assign(this, { wire, site: wire.site, machines });
  }

  request(name) {
    const request = this.machines.find((machine) => machine.name === name);
    if (!request) throw failure("unknown-node", `The cluster has no machine ${name}`);
    return request;
  }

  async exec(name, { argv, stdin, stdout, stderr }, { signal }) {
    const host = this.reach(name);
    const input = argv.includes("/dev/stdin") ? await text(stdin) : undefined;
    const [kind, takesMs] = isChange(argv) ? ["command", this.site.dice.span(20, 2000)] : ["look", 50];
    const { consent } = this.site;
    if (uninstalls(argv)) consent.checkLoss(host, "wipes");
    for (const { path, content } of filesIn(argv)) if (path === COPY) consent.checkContent(content, `on ${name}`);
    const call = { what: `a command on ${name}`, kind, host, signal, takesMs, halts: halts(argv) };
    const result = await this.wire.send(call, () => execute(host, argv, input));
    if (result?.stdout) stdout.write(result.stdout);
    if (result?.stderr) stderr.write(result.stderr);
    return { exitCode: result?.exitCode ?? 0 };
  }
}

class MadeFleet extends Fleet {
  reach(name) {
    const host = this.site.hosts.get(name);
    if (!host || host.power === "off") throw failure("machine-down", `${name} is not running`);
    return host;
  }

  async check() {
    return [];
  }

  async ensure(name, { signal }) {
    const { slot } = this.request(name);
    const { site, wire } = this;
    await wire.send({ what: `making ${name}`, kind: "write", signal, takesMs: 100 }, () => {
      if (site.hosts.has(name)) return;
      Object.assign(site.addHost(name, `10.0.0.${10 + slot}`), { owner: { name, slot }, power: "off" });
    });
    return wire.send({ what: `starting ${name}`, kind: "write", signal, takesMs: site.dice.span(200, 3000) }, () => {
      const host = site.hosts.get(name);
      if (!host) return failure("machine-down", `${name} is gone`);
      if (host.power === "off") host.setPower("on");
      return this.#machine(host);
    });
  }

  list({ signal }) {
    return this.wire.send({ what: "listing machines", kind: "look", signal }, () =>
      [...this.site.hosts.values()].map((host) => this.#machine(host)),
    );
  }

  release([name], { signal }) {
    this.site.consent.checkLoss(this.site.hosts.get(name), "releases");
    return this.wire.send({ what: `releasing ${name}`, kind: "write", signal, takesMs: 500 }, () => {
      if (this.site.hosts.has(name)) this.site.removeHost(this.site.hosts.get(name));
    });
  }

  expose({ port }, { signal }) {
    return this.wire.send({ what: "exposing", kind: "write", signal }, () => ({ host: "10.0.0.2", port }));
  }

  #machine({ name, address, power }) {
    const state = { on: "running", off: "stopped", silent: "unreachable" }[power];
    return { name, address, state, isolation: "container", ...(power === "silent" && { why: "it is frozen" }) };
  }
}

class BorrowedFleet extends Fleet {
  /** A host is there as soon as a file names it. */
  reach(name) {
    const { host: id } = this.request(name).settings;
    const host = this.site.hosts.get(id) ?? this.site.addHost(id, `10.0.0.${10 + Number(id.slice(1))}`);
    const { hostKeys } = this.wire;
    if ((hostKeys.get(id) ?? host.hostKey) !== host.hostKey) throw failure("host-key-changed", `${id} has a new key`);
    hostKeys.set(id, host.hostKey);
    return host;
  }

  async check(call) {
    return (await this.list(call)).flatMap(({ name, state, why }) => {
      if (state === "unreachable") return [problem("host-unreachable", `${name}: ${why}`)];
      return state === "unclaimed" && this.reach(name).owner ? [problem("host-taken", `${name}'s host is taken`)] : [];
    });
  }

  async ensure(name, { signal }) {
    const machine = await this.#marker(name, "claiming", signal, (host, owner) => {
      host.owner ??= owner;
    });
    if (machine.state !== "running") throw failure("host-taken", `${name}'s host is taken`);
    return machine;
  }

  async list({ signal }) {
    const lost = (name, why) => ({ name, state: "unreachable", address: "", isolation: "none", why });
    const machines = await Promise.all(
      this.machines.map(({ name }) =>
        this.#marker(name, "reading", signal).catch(({ message }) => lost(name, message)),
      ),
    );
    signal.throwIfAborted();
    return machines;
  }

  async release([name], { signal }) {
    await this.#marker(name, "removing", signal, (host, owner) => {
      if (host.owner?.slot === owner.slot) host.owner = undefined;
    });
  }

  #marker(name, doing, signal, change) {
    const [host, { slot }] = [this.reach(name), this.request(name)];
    return this.wire.send({ what: `${doing} ${name}'s marker`, kind: change ? "write" : "look", host, signal }, () => {
      change?.(host, { name, slot });
      const state = host.owner?.slot === slot ? "running" : "unclaimed";
      return { name, state, address: host.address, isolation: "none" };
    });
  }
}

const [MADE, BORROWED] = [
  { supplies: "equipped", exposes: true, machineSettings: z.strictObject({}) },
  { supplies: "borrowed", machineSettings: z.strictObject({ host: z.string() }) },
].map((schemas) => ({ name: "simulated", settings: z.strictObject({}), ...schemas }));

/** What the daemon knows of drivers: this one, and the default, by whose rules it checks the counts of a `scale`. */
export function driversOver(wire) {
  const [schemas, Kind] = wire.site.borrowed ? [BORROWED, BorrowedFleet] : [MADE, MadeFleet];
  const driver = { ...schemas, wire, open: (request) => new Kind(wire, request) };
  return {
    names: async () => [driver.name, "docker"],
    get: async (name) => (name === driver.name ? driver : MADE),
    assertPresent: async () => undefined,
    folderOf: () => undefined,
    defaults: async () => ({}),
  };
}
