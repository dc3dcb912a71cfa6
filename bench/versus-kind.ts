// Quorate against kind.
import { median, type Verdict } from "./figures.ts";
import { Kind } from "./kind.ts";
import { cpuOf, megabytesUsedOn, type Sample, time } from "./meters.ts";
import type { Operator } from "./operator.ts";
import { inTurns, ratio, timeRatio } from "./rounds.ts";
import { awaitReady, NAME, nodesOf, type Shape, takeTemplate } from "./sides.ts";

const THREE = { servers: 3, agents: 0 };
const IMAGE = "quorate-lab/large:1";
/** Of one layer of random bytes. */
const MAKE_IMAGE = 'cd "$0" && head -c 500M /dev/urandom >data && tar -c data | docker import - "$1" && rm data';

interface Create extends Sample {
  readonly megabytes: number;
  readonly daemonCpu?: number;
}

/** More to measure on a cluster, once its create has been timed. */
type Sequel = () => Promise<unknown>;

async function withKind(operator: Operator): Promise<Kind> {
  const kind = new Kind(operator, await takeTemplate(operator));
  await kind.buildImages();
  return kind;
}

/** What earlier clusters have written is flushed first, so that this one does not pay for it. */
async function timeCreate(operator: Operator, create: () => Promise<unknown>): Promise<Create> {
  const data = (await operator.run("docker", "info", "--format", "{{.DockerRootDir}}")).trim();
  await operator.run("sync");
  const before = megabytesUsedOn(data);
  const sample = await time(create);
  return { ...sample, megabytes: megabytesUsedOn(data) - before };
}

const ofKind = (operator: Operator, kind: Kind, shape: Shape, sequel?: Sequel) => async (): Promise<Create> => {
  try {
    const created = await timeCreate(operator, await kind.prepare(shape));
    await sequel?.();
    return created;
  } finally {
    await kind.remove();
  }
};

const ofQuorate =
  (operator: Operator, shape: Shape, more: object = {}, sequel?: Sequel) =>
  async (): Promise<Create> => {
    const file = operator.write("cluster.json", { name: NAME, ...shape, ...more });
    const created = await timeCreate(operator, async () => {
      await operator.quorate("create", "--file", file);
      await awaitReady(operator, nodesOf(NAME, shape), shape.servers);
    });
    const daemonCpu = cpuOf(await operator.daemonPids());
    await sequel?.();
    await operator.clear();
    return { ...created, daemonCpu };
  };

export async function threeServers(operator: Operator, pairs: number): Promise<Verdict[]> {
  const peer = await withKind(operator);
  await operator.run("bash", "-c", MAKE_IMAGE, operator.folder, IMAGE);
  const [ourLoads, kindsLoads]: [Sample[], Sample[]] = [[], []];
  const timeInto = (samples: Sample[], load: Sequel) => async (): Promise<void> => {
    await operator.run("sync");
    samples.push(await time(load));
  };
  const loadOurs = timeInto(ourLoads, () => operator.quorate("image", "load", NAME, IMAGE));
  const loadKinds = timeInto(kindsLoads, () => peer.load(IMAGE));
  const { kind, usual, first, plain } = await inTurns(pairs, {
    kind: ofKind(operator, peer, THREE, loadKinds),
    usual: ofQuorate(operator, THREE, {}, loadOurs),
    plain: ofQuorate(operator, THREE, { addons: { networkPolicy: false, storage: false } }),
    async first() {
      await operator.run("docker", "volume", "prune", "--all", "--force", "--filter=label=quorate.image-cache");
      return ofQuorate(operator, THREE)();
    },
  }).finally(() => operator.run("docker", "rmi", IMAGE));
  const disk = (creates: Create[]): number[] => creates.map(({ megabytes }) => megabytes);
  const share = median(usual.map(({ cpu, daemonCpu = Number.NaN }) => (100 * daemonCpu) / cpu));
  return [
    timeRatio("Create 3 servers, against kind", 0.33, usual, kind),
    timeRatio("The same, the first time for the image", 0.5, first, kind),
    timeRatio("With the default add-ons, against without", 1.1, usual, plain),
    ratio("The disk that a second cluster takes, against kind", 0.35, disk(usual), disk(kind), "MB"),
    timeRatio("`image load` of 500 MB onto 3 nodes, against `kind load`", 0.6, ourLoads, kindsLoads),
    { what: "The daemon's share of a create's CPU time", value: share, atMost: 10, unit: "%" },
  ];
}

export const otherShape =
  (what: string, shape: Shape, atMost: number) =>
  async (operator: Operator, pairs: number): Promise<Verdict[]> => {
    const sides = { kind: ofKind(operator, await withKind(operator), shape), Quorate: ofQuorate(operator, shape) };
    const { kind, Quorate } = await inTurns(pairs, sides);
    return [timeRatio(`${what}, against kind`, atMost, Quorate, kind)];
  };
