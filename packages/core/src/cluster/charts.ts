// The charts of a spec, and the Helm releases that they become.
import { type ChartSpec, type FullSpec, isLocalChart, type SpecChange, sha256 } from "@quorate/sdk/internal";
import type { ClusterRecord } from "./record.ts";

/** A chart as it was read. */
export interface ReadChart {
  readonly name: string;
  /** Its `repo`, `chart` and `version`, if it was downloaded. */
  readonly origin?: string;
  /** What its Chart.yaml calls it, such as "nginx 1.2.3". */
  readonly title: string;
  /** The .tgz, in base64. */
  readonly archive: string;
  /** The SHA-256 of each file in the archive, whose own bytes differ with the files' times. */
  readonly files: Readonly<Record<string, string>>;
  /** The text of each of `valuesFiles`. */
  readonly valuesFiles: readonly string[];
}

/** The latest revision of a release. */
export interface Release {
  readonly revision: number;
  /** Helm's, such as "deployed" or "pending-install". */
  readonly status: string;
  /** The id of the cluster whose file it came from. Releases that Quorate did not make have none. */
  readonly owner?: string;
  /** The `releaseDigest`, if Quorate made this very revision. */
  readonly digest?: string;
}

/** What the record has for a release that Helm has been asked to change, until it succeeds. */
export const UNFINISHED = "unfinished";

export const namespaceOf = ({ namespace = "default" }: ChartSpec): string => namespace;

/** `NAMESPACE/NAME`, which identifies a release. */
export const releaseOf = (chart: ChartSpec): string => `${namespaceOf(chart)}/${chart.name}`;

export const originOf = (chart: ChartSpec): string | undefined =>
  isLocalChart(chart) ? undefined : JSON.stringify([chart.repo, chart.chart, chart.version]);

/** The same for any order of keys. An empty list or mapping counts, since it overrides a chart's default. */
const exactDigest = (value: unknown): string =>
  sha256(
    JSON.stringify(value, (_key, inner) =>
      inner?.constructor === Object
        ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1)))
        : inner,
    ),
  );

export const haveSameFiles = (a: ReadChart["files"], b: ReadChart["files"]): boolean =>
  exactDigest(a) === exactDigest(b);

/** A release is upgraded when this changes. It fits in a label. */
export const releaseDigest = ({ values = {} }: ChartSpec, { files, valuesFiles }: ReadChart): string =>
  exactDigest([files, valuesFiles, values]).slice(0, 40);

export function bringsPodNetwork({ network, charts = [] }: FullSpec, chart: ChartSpec): boolean {
  if (network.cni !== "none") return false;
  return charts.some(({ podNetwork }) => podNetwork !== undefined) ? !!chart.podNetwork : chart === charts[0];
}

/** The releases that Quorate made and the spec no longer lists, the last one first. */
export const droppedReleases = ({ releases = {}, spec }: ClusterRecord): string[] =>
  Object.keys(releases)
    .filter((release) => !spec.charts?.some((chart) => releaseOf(chart) === release))
    .reverse();

export function releasesLost(dropped: readonly string[]): string | undefined {
  if (dropped.length === 0) return undefined;
  return `This uninstalls the Helm release${dropped.length > 1 ? "s" : ""} ${dropped.join(", ")}`;
}

const shown = (digest: string | undefined): string | undefined => digest && `sha256:${digest.slice(0, 12)}`;

function* changesIn(before: ReadChart | undefined, after: ReadChart): Generator<SpecChange> {
  const path = `charts[${after.name}]`;
  // Digests bind a confirmation to the content. Another version would list nearly every file.
  if (before?.title !== after.title) {
    yield { path: `${path}.package`, from: before?.title, to: after.title };
    yield {
      path: `${path}.content`,
      from: shown(before && exactDigest(before.files)),
      to: shown(exactDigest(after.files)),
    };
  } else
    for (const file of Object.keys({ ...before.files, ...after.files }).sort()) {
      const [from, to] = [before.files[file], after.files[file]];
      if (from !== to) yield { path: `${path}.files[${file}]`, from: to ? shown(from) : "a file", to: shown(to) };
    }
  for (const [index, text] of after.valuesFiles.entries()) {
    const earlier = before?.valuesFiles[index];
    if (earlier === text) continue;
    const from = earlier === undefined ? undefined : shown(sha256(earlier));
    yield { path: `${path}.valuesFiles[${index}].content`, from, to: shown(sha256(text)) };
  }
}

/** Lists what has changed in the charts' own files and in their values files. */
export const chartChanges = (before: readonly ReadChart[] = [], after: readonly ReadChart[] = []): SpecChange[] =>
  after.flatMap((chart) => [
    ...changesIn(
      before.find(({ name }) => name === chart.name),
      chart,
    ),
  ]);
