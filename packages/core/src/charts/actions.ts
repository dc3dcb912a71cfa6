// Installs, upgrades and uninstalls releases.
import type { Call, ChartSpec } from "@quorate/sdk/internal";
import { deleteRevision, listReleases, releaseLabels } from "../clients/kube/releases.ts";
import {
  bringsPodNetwork,
  type ReadChart,
  type Release,
  releaseDigest,
  releaseOf,
  UNFINISHED,
} from "../cluster/charts.ts";
import { releaseChanged, releaseRemoved } from "../cluster/transitions/charts.ts";
import { foreignRelease } from "../plan/charts.ts";
import type { ActionTable } from "../session/action.ts";
import type { Session } from "../session/session.ts";
import { toYaml } from "../yaml.ts";
import type { Helm, Workspace } from "./helm.ts";
import { runOnCluster } from "./run.ts";

const latestOf = async (session: Session, release: string, { signal }: Call): Promise<Release | undefined> =>
  (await listReleases(await session.anyKube(signal), signal)).get(release);

/**
 * Whether to have Helm forget a revision that Quorate made. One that is pending has lost its Helm, and would block any
 * other. A first one that has failed is installed again, since an upgrade would skip the hooks of an install.
 */
const isAbandoned = ({ status, revision, digest }: Release): boolean =>
  digest !== undefined && (status.startsWith("pending-") || (status === "failed" && revision === 1));

const uninstall = (session: Session, workspace: Workspace, release: string, call: Call): Promise<void> =>
  runOnCluster(session, workspace, { verb: "uninstall", release, flags: ["--wait", "--ignore-not-found"] }, call);

async function install(session: Session, workspace: Workspace, chart: ChartSpec, read: ReadChart, call: Call) {
  const [{ record }, { signal }] = [session, call];
  const [release, digest] = [releaseOf(chart), releaseDigest(chart, read)];
  let latest = await latestOf(session, release, call);
  if (latest && latest.owner !== record.id) throw foreignRelease(release);
  if (latest?.status === "deployed" && latest.digest === digest) return;
  await session.commit(releaseChanged(release, UNFINISHED));
  if (latest?.status === "uninstalling") await uninstall(session, workspace, release, call);
  else if (latest && isAbandoned(latest))
    await deleteRevision(await session.anyKube(signal), release, latest.revision, signal);
  latest &&= await latestOf(session, release, call);

  const texts = [...read.valuesFiles, toYaml(chart.values ?? {})];
  const values = await Promise.all(texts.map((text, index) => workspace.write(`values-${index}.yaml`, text)));
  // A new cluster gets DNS only once it has its pod network, whose pods may need DNS to be ready.
  const waits = chart.wait !== false && (record.installed.includes("dns") || !bringsPodNetwork(record.spec, chart));
  const flags = [
    "--install",
    "--create-namespace",
    "--reset-values",
    `--labels=${releaseLabels(record.id, (latest?.revision ?? 0) + 1, digest)}`,
    ...values.map((path) => `--values=${path}`),
    ...(waits ? ["--wait"] : []),
    // Helm 4 would otherwise fail on a field that `kubectl scale` or a controller has set, where Helm 3 overwrites it.
    ...(workspace.major >= 4 ? ["--server-side=true", "--force-conflicts"] : []),
  ];
  const archive = await workspace.write("chart.tgz", Buffer.from(read.archive, "base64"));
  await runOnCluster(session, workspace, { verb: "upgrade", release, flags, source: { chart, read, archive } }, call);
}

export const chartActions = ({ helm }: { helm: Helm }): ActionTable => ({
  async "chart.install"(session, call) {
    const chart = session.record.spec.charts?.find((each) => releaseOf(each) === call.step.detail);
    const read = (await session.sources(call)).charts?.find(({ name }) => name === chart?.name);
    if (!chart || !read) throw new Error(`${session.record.name} has no chart ${call.step.detail}`);
    await helm.use(call.signal, (workspace) => install(session, workspace, chart, read, call));
    await session.commit(releaseChanged(releaseOf(chart), releaseDigest(chart, read)));
  },

  async "chart.uninstall"(session, call) {
    const { detail: release = "" } = call.step;
    const latest = await latestOf(session, release, call);
    if (latest?.owner === session.record.id) {
      await session.commit(releaseChanged(release, UNFINISHED));
      await helm.use(call.signal, (workspace) => uninstall(session, workspace, release, call));
    } else if (latest) call.warn(`The release ${release} is no longer the one that Quorate installed, and stays.`);
    await session.commit(releaseRemoved(release));
  },
});
