// Times three servers from nothing to Ready, by Quorate and by stock kubeadm in turns. Usage: npm run bench -- [PAIRS]
import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const TARGET = 0.8;
const NAME = "quorate-bench";
const pairs = Number(process.argv[2] ?? 3);
if (!Number.isInteger(pairs) || pairs < 1) throw new RangeError("The number of pairs must be a whole number from 1");

const folder = mkdtempSync(join(tmpdir(), "quorate-bench-"));
const env = { ...process.env, QUORATE_HOME: join(folder, "home"), KUBECONFIG: join(folder, "kubeconfig") };

/** @type {(path: string) => string} */
const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
/** @type {(program: string, ...args: string[]) => Promise<string>} */
const run = async (program, ...args) => (await promisify(execFile)(program, args, { env })).stdout;
/** @type {(...args: string[]) => Promise<string>} */
const quorate = (...args) => run(process.execPath, beside("../bin/quorate.js"), ...args);

/** @type {() => number} Of the whole machine, since the work is spread over containers. */
const cpuSeconds = () =>
  cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys + times.irq, 0) / 1000;

/** @typedef {{ seconds: number, cpu: number }} Sample */

/** @type {(cluster: string, create: () => Promise<unknown>) => Promise<Sample>} The same check ends both sides' time. */
async function measure(cluster, create) {
  const [started, cpu] = [performance.now(), cpuSeconds()];
  await create();
  const ready = readFileSync(beside("ready.sh"), "utf8");
  await Promise.all(
    [1, 2, 3].map((number) => run("docker", "exec", `${cluster}-server-${number}`, "bash", "-c", ready)),
  );
  return { seconds: (performance.now() - started) / 1000, cpu: cpuSeconds() - cpu };
}

/** @type {() => Promise<void>} The daemon is stopped too, so that Quorate's time includes its start. */
async function clear() {
  await run(beside("stock.sh"));
  await quorate("delete", NAME, "--yes");
  await quorate("daemon", "stop");
}

/** @type {(values: number[]) => number} */
function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? 0) + (sorted[sorted.length >> 1] ?? 0)) / 2;
}

/** @type {(values: number[]) => string} */
const spread = (values) =>
  `${median(values).toFixed(1)} (${Math.min(...values).toFixed(1)} to ${Math.max(...values).toFixed(1)})`;

try {
  console.log("Warming up: pulling the images, and filling the file cache.");
  await quorate("create", NAME);
  const { image, balancerImage } = JSON.parse(await quorate("spec", NAME, "--json")).driver;
  const sides = [
    { name: "stock", time: () => measure(`${NAME}-stock`, () => run(beside("stock.sh"), image, balancerImage)) },
    { name: "quorate", time: () => measure(NAME, () => quorate("create", NAME, "--servers", "3")) },
  ].map((side) => ({ ...side, samples: /** @type {Sample[]} */ ([]) }));

  for (let pair = 1; pair <= pairs; pair++) {
    for (const { name, time, samples } of pair % 2 === 1 ? sides : sides.toReversed()) {
      await clear();
      const sample = await time();
      samples.push(sample);
      console.log(`pair ${pair}  ${name.padEnd(7)}  ${sample.seconds.toFixed(1)} s  ${sample.cpu.toFixed(1)} CPU s`);
    }
  }

  console.log(`\n${image}, ${cpus().length} cores. Medians and ranges of ${pairs}:`);
  for (const { name, samples } of sides) {
    console.log(
      `${name.padEnd(7)}  ${spread(samples.map(({ seconds }) => seconds))} s  ${spread(samples.map(({ cpu }) => cpu))} CPU s`,
    );
  }
  const [stock = 0, ours = 0] = sides.map(({ samples }) => median(samples.map(({ seconds }) => seconds)));
  console.log(`Quorate takes ${(ours / stock).toFixed(2)} of stock kubeadm's time. The target is at most ${TARGET}.`);
  process.exitCode = ours / stock <= TARGET ? 0 : 1;
} finally {
  await clear();
  rmSync(folder, { recursive: true });
}
