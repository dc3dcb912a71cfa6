// Quorate against stock kubeadm, at what kind does not do.
import { join } from "node:path";
import type { Verdict } from "./figures.ts";
import { type Sample, time } from "./meters.ts";
import type { Operator } from "./operator.ts";
import { inTurns, timeRatio } from "./rounds.ts";
import { awaitReady, NAME, nodesOf, takeTemplate } from "./sides.ts";

const STOCK = `${NAME}-stock`;
const HOSTS = ["host1", "host2", "host3"];

const { QUORATE_NODE_IMAGE: NODE_IMAGE = "", QUORATE_BALANCER_IMAGE: BALANCER_IMAGE = "", LAB_BUNDLES } = process.env;
const VERSION = `v${process.env.LAB_KUBERNETES}`;
const LAB_VERSIONS = (process.env.LAB_VERSIONS ?? "").split(" ").map((version) => `v${version}`);
const EARLIER = LAB_VERSIONS[LAB_VERSIONS.indexOf(VERSION) - 1] ?? "";
/** With the default add-ons, and no others. */
const BUNDLE = `${LAB_BUNDLES}/lean/${VERSION}.tar`;

/** Gives a way to run a script of stock's, whose cluster has its API at `endpoint`. */
async function stockAt(operator: Operator, endpoint: string): Promise<(...command: string[]) => Promise<unknown>> {
  const addons = operator.write("addons.json", (await takeTemplate(operator)).addons(endpoint));
  return (...command) => operator.run("env", `ADDONS=${addons}`, ...command);
}

/** A cluster of up to three servers in containers, which either side can make and grow. */
async function containerSides(operator: Operator, image: string) {
  const run = await stockAt(operator, "172.30.0.2");
  const ready = (cluster: string, servers: number): Promise<void> =>
    awaitReady(operator, nodesOf(cluster, { servers, agents: 0 }), servers);
  return {
    ready,
    stock: (first: number, last: number) =>
      run("bench/stock.sh", image, BALANCER_IMAGE, "3", "0", `${first}`, `${last}`).then(() => ready(STOCK, last)),
    Quorate: (command: string, servers: number, ...flags: string[]) =>
      operator.quorate(command, NAME, "--servers", `${servers}`, ...flags).then(() => ready(NAME, servers)),
  };
}

interface Turn {
  before(): Promise<unknown>;
  timed(): Promise<unknown>;
}

async function race(operator: Operator, pairs: number, stock: Turn, Quorate: Turn): Promise<[Sample[], Sample[]]> {
  const take = (turn: Turn) => async (): Promise<Sample> => {
    try {
      await turn.before();
      await operator.run("sync");
      return await time(turn.timed);
    } finally {
      await operator.clear();
      await operator.run("bench/stock.sh");
    }
  };
  const samples = await inTurns(pairs, { stock: take(stock), Quorate: take(Quorate) });
  return [samples.Quorate, samples.stock];
}

export async function grow(operator: Operator, pairs: number): Promise<Verdict[]> {
  const { stock, Quorate } = await containerSides(operator, NODE_IMAGE);
  const samples = await race(
    operator,
    pairs,
    { before: () => stock(1, 1), timed: () => stock(2, 3) },
    { before: () => Quorate("create", 1), timed: () => Quorate("scale", 3) },
  );
  return [timeRatio("Grow from 1 to 3 servers, against stock kubeadm", 0.5, ...samples)];
}

export async function upgrade(operator: Operator, pairs: number): Promise<Verdict[]> {
  const image = NODE_IMAGE.replace(VERSION, EARLIER);
  const { stock, Quorate, ready } = await containerSides(operator, image);
  const flags = ["--kubernetes-version", VERSION, "--bundle", BUNDLE, "--yes"];
  const samples = await race(
    operator,
    pairs,
    {
      before: () => stock(1, 3),
      timed: () => operator.run("bench/stock-upgrade.sh", BUNDLE, VERSION).then(() => ready(STOCK, 3)),
    },
    {
      before: () => Quorate("create", 3, "--image", image),
      timed: () => operator.quorate("upgrade", NAME, ...flags).then(() => ready(NAME, 3)),
    },
  );
  return [timeRatio(`Upgrade 3 servers from ${EARLIER}, against \`kubeadm upgrade\``, 0.5, ...samples)];
}

export async function onHosts(operator: Operator, pairs: number): Promise<Verdict[]> {
  const run = await stockAt(operator, "192.168.77.11");
  const hosts = (count: number): Promise<unknown> => operator.run("scripts/lab", "hosts", `${count}`, operator.folder);
  const configFile = join(operator.folder, "ssh_config");
  const file = operator.write("cluster.json", {
    name: NAME,
    driver: { name: "ssh", configFile },
    kubernetes: { bundle: BUNDLE },
    servers: HOSTS.map((host) => ({ machine: { host } })),
  });
  const turn = (create: () => Promise<unknown>): Turn => ({
    before: () => hosts(HOSTS.length),
    timed: () => create().then(() => awaitReady(operator, HOSTS, HOSTS.length)),
  });
  const samples = await race(
    operator,
    pairs,
    turn(() => run("bench/stock-ssh.sh", configFile, BUNDLE)),
    turn(() => operator.quorate("create", "--file", file)),
  ).finally(() => hosts(0));
  return [timeRatio("Create on 3 bare SSH hosts, against stock kubeadm", 0.6, ...samples)];
}
