// The steps that bring the Helm releases in line with `charts`.
import { refusal } from "@quorate/sdk/internal";
import { bringsPodNetwork, droppedReleases, releaseOf } from "../cluster/charts.ts";
import { type Gate, lastOf, type Step, stepsOf } from "./graph.ts";
import type { Planning } from "./planning.ts";

export const foreignRelease = (release: string): Error =>
  refusal(
    "foreign-release",
    `The cluster has a Helm release ${release} that Quorate did not install`,
    "Leave it out of `charts`, give the chart another name or namespace, or remove that release with `helm uninstall`.",
  );

type ChartPlanning = Pick<Planning, "graph" | "record" | "observed" | "digests">;

/** One after another, in the order of the file. */
function install({ graph, record, observed, digests }: ChartPlanning, podNetwork: boolean, after: Gate): Gate {
  let previous = after;
  for (const chart of record.spec.charts ?? []) {
    const release = releaseOf(chart);
    const digest = digests.charts?.get(chart.name);
    if (digest === undefined || bringsPodNetwork(record.spec, chart) !== podNetwork) continue;
    const [applied, found] = [record.releases?.[release], observed.releases?.get(release)];
    const isGone = observed.releases !== undefined && (!found || found.status === "uninstalled");
    if (found && found.owner !== record.id) throw foreignRelease(release);
    if (applied === digest && !isGone) continue;
    const exists = found ? !isGone : applied !== undefined && !observed.releases;
    const title = `${exists ? "upgrade" : "install"} the chart ${chart.name}`;
    previous = graph.cluster("chart.install", { detail: release, title, after: [previous] });
  }
  return previous;
}

/** What needs no Ready node. Dropped charts go first, since a new one may make objects of the same names. */
export function planEarlyCharts(planning: Planning, after: Gate): Gate {
  const { graph, record, digests } = planning;
  let previous = after;
  for (const release of digests.uninstalls ? droppedReleases(record) : [])
    previous = graph.cluster("chart.uninstall", {
      detail: release,
      title: `uninstall the release ${release}`,
      after: [previous],
    });
  return install(planning, true, previous);
}

/** The other charts follow every other step, removals too. They may need any add-on, and one that fails leaves a whole cluster. */
export const thenCharts = (steps: readonly Step[], state: Omit<ChartPlanning, "graph">): Step[] => [
  ...steps,
  ...stepsOf((graph) => install({ ...state, graph }, false, lastOf(steps))),
];
