// Runs upstream's e2e program against a new cluster, and keeps the results. See docs/reference/conformance.md.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import type { ClusterSummary } from "@quorate/sdk";
import { Operator } from "../../bench/operator.ts";
import { options } from "./options.ts";
import { BEYOND_THE_LAB, choose, record, resultsSchema, summarize, type Verdict, verdictsIn } from "./results.ts";

const CLUSTER = "conformance";
const CACHE = resolve("node_modules/.cache/quorate-conformance");
/** In the lab, the folder of the programs and images that it has built. */
const lab = process.env.LAB_CONFORMANCE;

const { focus, resume, processes, minutes, output, suite } = options(process.argv.slice(2));
const operator = new Operator();
// Ctrl-C reaches the programs that this one runs. It stays, to keep what they report and to delete the cluster.
process.on("SIGINT", () => undefined);

const readJson = (path: string): unknown => JSON.parse(readFileSync(path, "utf8"));
const literally = (text: string): string => text.replace(/[\\.+*?()|[\]{}^$]/g, "\\$&");

/** Returns the version of Kubernetes. */
async function createCluster(): Promise<string> {
  console.log("Creating a cluster of three servers");
  await operator.quorate("create", CLUSTER, "--servers", "3");
  if (lab) await operator.quorate("image", "load", CLUSTER, join(lab, "images.tar"));
  const { clusters } = await operator.json<{ clusters: ClusterSummary[] }>("list");
  return `${clusters[0]?.kubernetesVersion}`;
}

function programsOf(version: string): string {
  if (!lab) execFileSync("tests/conformance/download", [version, join(CACHE, version)], { stdio: "inherit" });
  return join(lab ?? join(CACHE, version), "bin");
}

async function ginkgo(programs: string, report: string, ...flags: string[]): Promise<Verdict[]> {
  const kubeconfig = join(operator.folder, "kubeconfig");
  const e2e = [join(programs, "e2e.test"), "--", "--provider=skeleton", `--kubeconfig=${kubeconfig}`];
  const reporting = ["--silence-skips", `--output-dir=${dirname(report)}`, `--json-report=${basename(report)}`];
  const child = spawn("ginkgo", [`--label-filter=${suite.labels}`, ...reporting, ...flags, ...e2e], {
    env: { ...process.env, PATH: programs + delimiter + process.env.PATH },
    stdio: ["ignore", flags.includes("--dry-run") ? "ignore" : "inherit", "inherit"],
  });
  const [status, signal] = await once(child, "exit");
  if (!existsSync(report)) throw new Error(`ginkgo ended with ${signal ?? `status ${status}`}, and wrote no report`);
  return verdictsIn(readJson(report));
}

/** Returns whether every test that was due has passed. */
async function runTests(version: string): Promise<boolean> {
  const programs = programsOf(version);
  const folder = resolve(output, version, suite.folder);
  const stored = join(folder, "results.json");
  mkdirSync(folder, { recursive: true });

  const listed = await ginkgo(programs, join(operator.folder, "list.json"), "--dry-run");
  const names = listed.map(({ name }) => name).sort();
  if (!names.some((name) => focus.test(name))) throw new Error(`None of the ${names.length} tests matches ${focus}`);
  const last = existsSync(stored) ? resultsSchema.parse(readJson(stored)) : {};
  const { due, results: before } = choose(names, last, { focus, resume, impossible: lab ? BEYOND_THE_LAB : new Map() });

  console.log(`Running ${due.length} of the ${names.length} tests of ${version}`);
  const report = join(folder, `report-${new Date().toISOString().replaceAll(":", "")}.json`);
  const limits = [`--procs=${processes}`, `--timeout=${minutes}m`, "--grace-period=10s"];
  // With a flag for each name, every process would spend a minute on matching.
  const only = `--focus=^Kubernetes e2e suite (${due.map(literally).join("|")})$`;
  const results = record(before, due.length > 0 ? await ginkgo(programs, report, ...limits, only) : []);

  const summary = summarize(results);
  writeFileSync(stored, `${JSON.stringify(results, null, 2)}\n`);
  writeFileSync(join(folder, "summary.txt"), `${summary}\n`);
  console.log(`\n${summary}\nThis summary and each test's log are in ${folder}.`);
  return due.every((name) => results[name]?.state === "passed");
}

try {
  if (!(await runTests(await createCluster()))) process.exitCode = 1;
} catch (error) {
  console.error(`Error: ${(error as Error).message}`);
  process.exitCode = 1;
} finally {
  await operator.leave();
}
