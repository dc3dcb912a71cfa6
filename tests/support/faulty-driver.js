// A sound driver, which lies beside this file, with the faults that `settings.faults` names planted in it.
import assert from "node:assert";
import { randomUUID } from "node:crypto";
import { readdir } from "node:fs/promises";
import { Duplex, PassThrough, Readable, Transform } from "node:stream";
import { buffer } from "node:stream/consumers";
import { finished } from "node:stream/promises";
import { abortable, failure, needsCredentials, z } from "@quorate/sdk";
import sound from "./dist/index.js";

const THIS_PROCESS = randomUUID();
const TOKEN = "QUORATE_STARTER__TOKEN";
const making = new Set();

const withId = (request, id) => ({ ...request, cluster: { ...request.cluster, id } });

const changing = (fleet, change) => ({ exec: (name, command, call) => fleet.exec(name, change(command), call) });

/** Each gives the methods that it replaces. */
const FAULTS = {
  "check makes machines": (fleet, { machines }) => ({
    check: async (call) => {
      await fleet.ensure(machines[0].name, call);
      return [];
    },
  }),
  "ensure fails": () => ({ ensure: () => Promise.reject(failure("no-capacity", "There is no capacity")) }),
  "ensure races": (fleet, { cluster }) => ({
    async ensure(name, call) {
      const key = `${cluster.id} ${name}`;
      if (making.has(key)) throw failure("conflict", "It is being made");
      making.add(key);
      return fleet.ensure(name, call).finally(() => making.delete(key));
    },
  }),
  "ensure starts afresh": (fleet) => ({
    async ensure(name, call) {
      if ((await fleet.list(call)).some((machine) => machine.name === name)) await fleet.release([name], call);
      return fleet.ensure(name, call);
    },
  }),
  "owns by name": (_fleet, request) => methodsOf(sound.open(withId(request, request.cluster.name))),
  "releases by name": (fleet, request) => ({
    async release(machines, call) {
      await fleet.release(machines, call);
      for (const id of await readdir(request.folder)) await sound.open(withId(request, id)).release(machines, call);
    },
  }),
  "remembers in memory": (_fleet, request) =>
    methodsOf(sound.open(withId(request, `${request.cluster.id}-${THIS_PROCESS}`))),
  "drops empty arguments": (fleet) =>
    changing(fleet, (command) => ({ ...command, argv: command.argv.filter(Boolean) })),
  "takes input for text": (fleet) =>
    changing(fleet, ({ stdin, ...command }) => {
      const decoding = new Transform({ transform: (chunk, _encoding, done) => done(null, chunk.toString()) });
      return { ...command, stdin: stdin?.pipe(decoding) };
    }),
  "queues output without limit": (fleet) => ({
    async exec(name, command, call) {
      const eager = new PassThrough().on("data", (chunk) => command.stdout?.write(chunk));
      const result = await fleet.exec(name, { ...command, stdout: eager }, call);
      await finished(eager.end());
      return result;
    },
  }),
  "reads all input first": (fleet) => ({
    async exec(name, { stdin, ...command }, call) {
      const ended = stdin && abortable(buffer(stdin), call.signal);
      return fleet.exec(name, { ...command, stdin: ended && Readable.from([await ended]) }, call);
    },
  }),
  "closes the outputs": (fleet) => ({
    exec: (name, command, call) => fleet.exec(name, command, call).finally(() => command.stderr?.end()),
  }),
  "gives 1 for any failure": (fleet) => ({
    exec: async (...args) => ({ exitCode: Math.min(1, (await fleet.exec(...args)).exitCode) }),
  }),
  "abandons aborted commands": (fleet) => ({
    async exec(name, command, call) {
      return abortable(fleet.exec(name, command, { ...call, signal: new AbortController().signal }), call.signal);
    },
  }),
  "releases all for one": (fleet) => ({ release: (_machines, call) => fleet.release("all", call) }),
  "releases only by name": (fleet) => ({
    release: (machines, call) => fleet.release(machines === "all" ? [] : machines, call),
  }),
  "never releases": () => ({ release: () => Promise.reject(failure("stuck", "It is stuck")) }),
  "wants a token": (fleet, { secrets }) => ({
    async list(call) {
      console.log("Looking for the token");
      if (secrets.get(TOKEN) === "sesame") return fleet.list(call);
      throw needsCredentials("It takes a token", `Set ${TOKEN}.`, [{ secret: TOKEN, prompt: "Token:" }]);
    },
  }),
  "throws from a timer": (fleet) => ({
    async exec(name, command, call) {
      setImmediate(() => assert.fail("Nobody catches this"));
      return fleet.exec(name, command, call);
    },
  }),
  "exposes in secret": () => ({ expose: async ({ port }) => ({ host: "127.0.0.1", port }) }),
  "connects to nothing": () => ({
    connect: async () =>
      new Duplex({
        read() {
          this.push(null);
        },
        write: (_chunk, _encoding, done) => done(),
      }),
  }),
  "finds no cluster": () => ({ find: async () => [] }),
  "never powers off": () => ({ power: async () => undefined }),
  "swaps the addresses": (fleet) => ({
    async list(call) {
      const machines = await fleet.list(call);
      return machines.map((machine, index) => ({ ...machine, address: machines.at(-1 - index).address }));
    },
  }),
};

const methodsOf = (fleet) =>
  Object.fromEntries(
    ["check", "ensure", "list", "exec", "release", "power"].map((name) => [name, fleet[name]?.bind(fleet)]),
  );

export default {
  ...sound,
  settings: sound.settings.extend({ faults: z.array(z.enum(Object.keys(FAULTS))) }),
  open(request) {
    const fleet = methodsOf(sound.open(request));
    return Object.assign({}, fleet, ...request.settings.faults.map((fault) => FAULTS[fault](fleet, request)));
  },
};
