import { type Stats, statSync } from "node:fs";
import {
  BUILT_IN_DRIVERS,
  checkSpec,
  type DriverChoice,
  type DriverSchemas,
  driverFor,
  driverNameIn,
  type Finding,
  findingOf,
  formatPath,
  type Issue,
  invalidSpec,
  isLocalChart,
  isMapping,
  ProblemError,
  problemOf,
  refusal,
  type Spec,
} from "@quorate/sdk/internal";
import { type CompatFlags, withCompatFlags } from "../compat/flags.ts";
import { k3sCharts } from "../compat/k3s-manifests.ts";
import type { Overrides as FileOverrides, Translation } from "../compat/translation.ts";
import { remoteBus } from "../daemon/remote.ts";
import { describeNote } from "../render/problem.ts";
import { tell } from "../render/terminal.ts";
import { chooseDriver } from "../third-party.ts";
import { withAbsolutePaths } from "./paths.ts";
import { type ClusterFile, readClusterFile } from "./read.ts";
import { remoteEngineNotes } from "./remote-engine.ts";

/** Where each flag goes in a spec. */
const PLACES = {
  name: ["name"],
  servers: ["servers"],
  agents: ["agents"],
  "allow-even": ["allowEven"],
  driver: ["driver", "name"],
  "kubernetes-version": ["kubernetes", "version"],
  image: ["driver", "image"],
  cpus: ["driver", "cpus"],
  memory: ["driver", "memory"],
  "local-registry": ["localRegistry"],
} as const;

type Overrides = Partial<Record<keyof typeof PLACES, string | boolean>> &
  CompatFlags &
  FileOverrides & { addons?: readonly string[] };

/** A placeholder for the stored spec, which only the daemon has. */
const SOME_CLUSTER: Spec = { name: "" };

function* unlessFile(source: unknown, path: PropertyKey[]): Generator<Issue> {
  if (typeof source === "string" && !statOf(source)?.isFile())
    yield { path, message: statOf(source) ? `${source} is not a file` : `there is no file ${source}` };
}

function* missingFiles({ manifests = [], files = [], driver, etcd, registries = [] }: Spec): Generator<Issue> {
  for (const [index, { source }] of files.entries()) yield* unlessFile(source, ["files", index, "source"]);
  yield* unlessFile(driver?.configFile, ["driver", "configFile"]);
  for (const [index, registry] of registries.entries())
    for (const key of ["caFile", "passwordFile"] as const) yield* unlessFile(registry[key], ["registries", index, key]);
  for (const [key, source] of Object.entries(etcd?.external ?? {}))
    yield* unlessFile(source, ["etcd", "external", key]);
  for (const [index, source] of manifests.entries())
    if (typeof source === "string" && !statOf(source))
      yield { path: ["manifests", index], message: `there is no file or folder ${source}` };
}

function* missingCharts({ charts = [] }: Spec): Generator<Issue> {
  for (const [index, chart] of charts.entries()) {
    if (isLocalChart(chart) && !statOf(chart.chart))
      yield {
        path: ["charts", index, "chart"],
        message: `there is no file or folder ${chart.chart}`,
        hint: "For a chart in a repository, give its name here, and add `repo: URL`.",
      };
    for (const [at, file] of (chart.valuesFiles ?? []).entries())
      yield* unlessFile(file, ["charts", index, "valuesFiles", at]);
  }
}

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

const pathIn = (text: string): PropertyKey[] =>
  (text.match(/[^.[\]]+/g) ?? []).map((part) => (/^\d+$/.test(part) ? Number(part) : part));

/** `driver: docker` is short for a mapping. */
const driverIn = ({ driver }: Record<string, unknown>): unknown =>
  typeof driver === "string" ? { name: driver } : driver;

/** An add-on that the file has settings for keeps them. */
function withAddons(spec: Record<string, unknown>, names: readonly string[] | undefined): Record<string, unknown> {
  const given = spec.addons ?? {};
  if (!names || !isMapping(given)) return spec;
  return { ...spec, addons: { ...given, ...Object.fromEntries(names.map((name) => [name, given[name] || true])) } };
}

/** A spec built from a file, flags or both. It tracks each value's origin, so that errors can point to it. */
export class Draft {
  readonly value: unknown;
  private readonly flagged = new Map<string, string>();
  private readonly compat: Translation | undefined;

  constructor(
    readonly file: ClusterFile | undefined,
    overrides: Overrides,
  ) {
    this.value = file ? file.value : {};
    for (const [flag, [key, inner]] of Object.entries(PLACES)) {
      const given = overrides[flag as keyof typeof PLACES];
      if (given === undefined || given === false || !isMapping(this.value)) continue;
      const old = key === "driver" ? driverIn(this.value) : this.value[key];
      if (Array.isArray(old) && String(old.length) === given) continue;
      if (Array.isArray(old))
        throw refusal(
          "usage",
          `--${flag} would replace the list of ${key} in ${file?.name}`,
          "Change the list instead.",
        );
      this.value = { ...this.value, [key]: inner ? { ...(isMapping(old) && old), [inner]: given } : given };
      for (const path of [key, formatPath([key, inner ?? key])])
        this.flagged.set(path, flag === "name" ? "name" : `--${flag}`);
    }
    if (!isMapping(this.value)) return;
    const driver = overrides.volume && driverIn(this.value);
    this.compat = withCompatFlags(
      { ...withAddons(this.value, overrides.addons), ...(driver !== undefined && { driver }) },
      overrides,
    );
    this.value = this.compat.spec;
  }

  /** Starts from the cluster file at `path`, if there is one. */
  static async read(path: string | undefined, overrides: Overrides = {}): Promise<Draft> {
    return new Draft(path === undefined ? undefined : await readClusterFile(path, process.env, overrides), overrides);
  }

  /** Warnings about kind or k3d settings that Quorate handles differently. */
  get notes(): Finding[] {
    return [...(this.file?.notes ?? []), ...(this.compat?.notes.map(findingOf) ?? [])];
  }

  /**
   * Returns the spec, or throws with every error. With `any`, rules that need a stored spec are left to the daemon.
   * `given` is a driver that is loaded already, and need not be registered with the daemon.
   */
  async check(cluster: "new" | "any", given?: DriverSchemas): Promise<Spec> {
    const choice = given ? { driver: given, names: [] } : await chooseDriver(driverFor(this.value));
    const strict = this.checkWith(choice);
    const spec = strict.issues ? (cluster === "any" ? await this.asPartialSpec() : undefined) : strict.spec;
    const checks = [missingFiles, missingCharts, ...(this.file?.impliesAddons ? [k3sCharts] : [])];
    const issues = spec ? (remoteBus() ? [] : checks.flatMap((check) => [...check(spec)])) : (strict.issues ?? []);
    for (const note of [...this.notes, ...(spec ? await remoteEngineNotes(spec) : [])]) tell(describeNote(note));
    const findings = [
      ...(this.file?.findings ?? []),
      ...(this.compat?.faults.map(findingOf) ?? []),
      ...issues.map((issue) => this.locate(findingOf(issue), issue.path, issue.atKey)),
    ];
    if (findings.length === 0 && spec) return spec;
    findings.sort((a, b) => (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0));
    throw invalidSpec(this.file?.name ?? "The command", findings);
  }

  /** For `.catch`: rethrows the daemon's refusal with the lines and columns of the file. */
  readonly rethrow = (error: unknown): never => {
    const problem = problemOf(error);
    const findings = problem.findings?.map((finding) =>
      finding.path ? this.locate(finding, pathIn(finding.path)) : finding,
    );
    throw new ProblemError({ ...problem, ...(findings && { findings }) });
  };

  private checkWith(choice: DriverChoice, existing?: Spec): ReturnType<typeof checkSpec> {
    // A remote daemon's paths are on its own machine, where this file's folder means nothing.
    const value =
      this.file && choice.driver && !remoteBus()
        ? withAbsolutePaths(this.value, choice.driver, this.file.folder)
        : this.value;
    return checkSpec(value, choice, existing);
  }

  /** The spec, if it is valid as a change to an existing cluster. Such a file may omit the driver, so each is tried. */
  private async asPartialSpec(): Promise<Spec | undefined> {
    const named = driverNameIn(this.value);
    for (const name of named === undefined ? BUILT_IN_DRIVERS : [named]) {
      const checked = this.checkWith(await chooseDriver(name), SOME_CLUSTER);
      if (!checked.issues) return checked.spec;
    }
  }

  private locate(finding: Finding, path: readonly PropertyKey[], atKey?: boolean): Finding {
    const flag = this.compat?.originOf(path)?.join() ?? this.flagged.get(finding.path ?? "");
    return flag ? { ...finding, path: flag } : { ...finding, ...this.file?.placeOf(path, atKey) };
  }
}

/** The cluster file that names new hosts for the lost ones, if a recovery or a restore is given one. */
export const newHostsIn = async (path: string | undefined, name: string): Promise<Spec | undefined> =>
  path === undefined ? undefined : (await Draft.read(path, { name })).check("any");
