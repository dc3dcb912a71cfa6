// Reads each chart of a spec into an archive, with its values files.
import { mkdir, readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { type ChartSpec, type FullSpec, fileFault, refusal, sha256 } from "@quorate/sdk/internal";
import pLimit from "p-limit";
import { parseDocument } from "yaml";
import { haveSameFiles, originOf, type ReadChart } from "../cluster/charts.ts";
import { read, readText } from "../session/sources.ts";
import { toYaml } from "../yaml.ts";
import { causeOf } from "./cause.ts";
import { type Helm, HelmError, type Workspace } from "./helm.ts";
import { pull } from "./pull.ts";

const CHARTS_AT_ONCE = 4;
/** Helm's own limit for a chart's unpacked size. */
const LARGEST_UNPACKED_BYTES = 100 * 2 ** 20;

type Package = Pick<ReadChart, "title" | "archive" | "files">;

async function packageOf(archive: Buffer): Promise<Package> {
  const entries = (await import("tar-stream")).default.extract();
  entries.end(gunzipSync(archive, { maxOutputLength: LARGEST_UNPACKED_BYTES }));
  const files = new Map<string, string>();
  let title = "";
  for await (const entry of entries) {
    const [path, content] = [entry.header.name.replace(/^[^/]*\//, ""), await buffer(entry)];
    if (entry.header.type === "file") files.set(path, sha256(content));
    if (path !== "Chart.yaml") continue;
    const metadata = parseDocument(content.toString(), { schema: "failsafe" });
    title = `${metadata.get("name")} ${metadata.get("version")}`;
  }
  return { title, archive: archive.toString("base64"), files: Object.fromEntries(files) };
}

/** Helm packs a folder, so that .helmignore and symbolic links mean what they do to Helm. */
async function archiveOf(workspace: Workspace, chart: ChartSpec, signal: AbortSignal): Promise<Buffer> {
  const destination = join(workspace.folder, "archive");
  await mkdir(destination);
  if (originOf(chart)) await pull(workspace, chart, destination, signal);
  else if ((await stat(chart.chart)).isDirectory())
    await workspace.run(["package", `--destination=${destination}`, "--", chart.chart], signal);
  else await workspace.write("archive/chart.tgz", await read(chart.chart, "charts"));
  const [file = ""] = await readdir(destination);
  await workspace.run(["show", "chart", "--", join(destination, file)], signal);
  return readFile(join(destination, file));
}

/** Has Helm read the values for an empty chart, since only its own parser can say what it accepts. */
async function checkValues(workspace: Workspace, path: string, text: string, signal: AbortSignal): Promise<void> {
  await mkdir(join(workspace.folder, "empty"), { recursive: true });
  await workspace.write("empty/Chart.yaml", toYaml({ apiVersion: "v2", name: "empty", version: "0.0.0" }));
  const copy = await workspace.write("values.yaml", text);
  await workspace.run(["template", `--values=${copy}`, "./empty"], signal).catch((error: unknown) => {
    if (!(error instanceof HelmError)) throw error;
    // Only the line is taken from the error, which may quote the file.
    const line = error.message.match(/\bline \d+/)?.[0];
    throw refusal(
      "bad-chart",
      `${path}, which \`valuesFiles\` names, is not a mapping in valid YAML${line ? `: see ${line}` : ""}`,
      "Check its indentation, quotes and brackets. `helm lint --values FILE CHART` says more.",
    );
  });
}

function unreadable(chart: ChartSpec, error: unknown, folder: string): unknown {
  if (!(error instanceof HelmError) && !(error as NodeJS.ErrnoException).syscall) return error;
  const source = (chart.repo ?? chart.chart).split("?")[0];
  const said = error instanceof HelmError ? causeOf(error, chart) : fileFault(error);
  const cause = said.replaceAll(`${folder}/archive/`, "");
  const hint = /missing in charts\//.test(cause)
    ? `Run \`helm dependency build ${chart.chart}\`.`
    : originOf(chart)
      ? "Check `chart`, `repo` and `version`. For a private one, run `helm registry login` or `helm repo add` as the daemon's user."
      : "`chart` must be a folder that has a Chart.yaml, or an archive of one. For a chart in a repository, add `repo: URL`.";
  return refusal("bad-chart", `Cannot read the chart ${chart.name} from ${source}: ${cause}`, hint);
}

async function readChart(helm: Helm, chart: ChartSpec, last: ReadChart | undefined, signal: AbortSignal) {
  const { name, valuesFiles: paths = [] } = chart;
  const origin = originOf(chart);
  const valuesFiles = await Promise.all(paths.map((path) => readText(path, "valuesFiles")));
  return helm.use(signal, async (workspace): Promise<ReadChart> => {
    for (const [index, text] of valuesFiles.entries())
      if (!last?.valuesFiles.includes(text)) await checkValues(workspace, paths[index] ?? "", text, signal);
    // Downloaded once, so that a later apply needs no network, and a new version comes only when it is asked for.
    if (origin && last?.origin === origin) return { ...last, valuesFiles };
    const found = await archiveOf(workspace, chart, signal)
      .then(packageOf)
      .catch((error: unknown) => Promise.reject(unreadable(chart, error, workspace.folder)));
    const { title, archive, files } = last && haveSameFiles(last.files, found.files) ? last : found;
    return { name, origin, title, archive, files, valuesFiles };
  });
}

/** `last` are the charts as they were last applied. */
export function readCharts(
  helm: Helm,
  { charts = [] }: FullSpec,
  last: readonly ReadChart[],
  signal: AbortSignal,
): Promise<ReadChart[]> {
  const lastOf = ({ name }: ChartSpec): ReadChart | undefined => last.find((each) => each.name === name);
  return pLimit(CHARTS_AT_ONCE).map(charts, (chart) => readChart(helm, chart, lastOf(chart), signal));
}
