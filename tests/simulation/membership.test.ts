// The model of etcd and etcd itself take the same table, through the product's client.
import { describe, test } from "vitest";
import { EtcdClient } from "../../packages/core/src/clients/etcd/client.ts";
import { describeWith } from "../support/needs.ts";
import { Clock } from "./clock.ts";
import { CASES } from "./membership-cases.ts";
import { Etcd, SILENCE } from "./model/etcd.ts";
import { RealEtcd } from "./real-etcd.ts";

const NAMES = ["a", "b", "c", "d"];
const TRIES = 100;
const PAUSE_MS = 200;
const ANSWER_WITHIN_MS = 3000;

class ModelEtcd {
  #data = new Map();

  constructor(clock) {
    this.clock = clock;
  }

  open(_names, voters) {
    const founders = voters.map((name) => ({ name, peerUrl: this.peerUrl(name) }));
    this.etcd = new Etcd(this.clock, () => undefined, founders);
    for (const name of voters) {
      this.#data.set(name, this.etcd.at(this.peerUrl(name)));
      this.start(name, voters);
    }
  }

  peerUrl = (name) => `https://${name}:2380`;

  start(name, peers) {
    const member = this.#data.get(name) ?? this.etcd.join(this.peerUrl(name), peers.map(this.peerUrl));
    this.#data.set(name, member);
    if (member) this.etcd.start(member, name);
  }

  kill(name) {
    this.etcd.stop(this.#data.get(name));
  }

  wipe(name) {
    this.#data.delete(name);
  }

  wait(ms) {
    return this.clock.sleep(ms);
  }

  hasExited(name) {
    return this.#data.get(name)?.upSince === undefined;
  }

  async send(name, { path, body }) {
    const answer = this.etcd.answer(this.#data.get(name), path.slice("/v3/".length), JSON.parse(body));
    return answer === SILENCE ? undefined : answer;
  }
}

/** `known` has each member as it was last listed, so that one can be named after it has gone. */
async function ask(cluster, known, asked, question) {
  if (cluster.hasExited(asked)) return "it has exited";
  const etcd = new EtcdClient({
    send: async (request) =>
      (await cluster.send(asked, request, ANSWER_WITHIN_MS)) ?? Promise.reject(new Error("no answer")),
  });
  const list = async (view) =>
    (await etcd.members(view)).map((member) => {
      const name = NAMES.find((each) => cluster.peerUrl(each) === member.peerUrl);
      known.set(name, member);
      return `${member.name ? "" : "unstarted "}${member.votes ? "" : "learner "}${name}`;
    });
  const [verb, ...rest] = question.split(" ");
  const name = rest.at(-1);
  if (verb === "list") return (await list(name ? "local" : "agreed")).sort().join(", ");
  if (verb === "status") {
    const { isLearner, leads, knowsLeader } = await etcd.status();
    return isLearner ? "learner" : leads ? "leader" : knowsLeader ? "follower" : "leaderless";
  }
  await list("local");
  if (verb === "add") await etcd.addLearner(cluster.peerUrl(name));
  else await etcd[verb === "hand" ? "moveLeader" : verb](known.get(name));
  return "ok";
}

async function follow(cluster, { voters, rows }, expect) {
  const known = new Map();
  /** An answer may take an election or a catch-up. A change that is wrongly made cannot be hidden by asking again. */
  const check = async (asked, question, expected) => {
    const once = () => ask(cluster, known, asked, question).catch(({ message }) => message);
    let answer = await once();
    for (let tries = 1; answer !== expected && answer !== "ok" && tries < TRIES; tries++) {
      await cluster.wait(PAUSE_MS);
      answer = await once();
    }
    expect(answer, `${asked}: ${question}`).toBe(expected);
  };
  const DEEDS = {
    start: (name, alone) => cluster.start(name, alone ? [name] : [...new Set([...voters, name])]),
    kill: (name) => cluster.kill(name),
    wipe: (name) => cluster.wipe(name),
    wait: (seconds) => cluster.wait(seconds * 1000),
  };

  await cluster.open(NAMES, voters);
  for (const voter of voters) await check(voter, "list", voters.join(", "));
  for (const row of rows) {
    const [deed, ...args] = row[0].split(" ");
    await (row.length === 1 ? DEEDS[deed](...args) : check(...row));
  }
}

describe("the model of etcd", () => {
  for (const each of CASES)
    test(each.title, ({ expect }) => {
      const clock = new Clock();
      return clock.run(() => follow(new ModelEtcd(clock), each, expect));
    });
});

describeWith(["the lab"], "real etcd", () => {
  for (const each of CASES)
    test.concurrent(each.title, async ({ expect }) => {
      const cluster = new RealEtcd();
      await follow(cluster, each, expect).finally(() => cluster.close());
    });
});
