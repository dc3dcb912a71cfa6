// Runs Helm against a cluster, says what it waits for, and words its failure.
import {
  type Call,
  type ChartSpec,
  failure,
  millisecondsIn,
  unknownOutcome,
  waitFor,
  within,
} from "@quorate/sdk/internal";
import { whyPodsWait } from "../clients/kube/pods.ts";
import { API_NAME } from "../cluster/addresses.ts";
import type { ReadChart } from "../cluster/charts.ts";
import { withForward } from "../endpoint/forwards.ts";
import { daemonIdentity } from "../pki/identity.ts";
import { kubeconfig } from "../pki/kubeconfig.ts";
import type { Session } from "../session/session.ts";
import { causeOf } from "./cause.ts";
import { HelmError, type Workspace } from "./helm.ts";

const DEFAULT_TIMEOUT = "5m";
const EXPLAIN_WITHIN_MS = 10_000;

/** The API did not answer, or a webhook that an earlier chart has only just started. */
const MAY_PASS = /cluster unreachable|connection (refused|reset|lost)|": EOF|etcdserver: |failed calling webhook/i;
const TIMED_OUT = /deadline exceeded|timed out waiting/;

interface Command {
  readonly verb: "upgrade" | "uninstall";
  readonly release: string;
  readonly flags: readonly string[];
  readonly source?: { readonly chart: ChartSpec; readonly read: ReadChart; readonly archive: string };
}

/** Helm reaches the API only through a port that closes with this call, so one that outlives the daemon is cut off. */
function withKubeconfig<T>(session: Session, workspace: Workspace, work: (path: string) => Promise<T>): Promise<T> {
  return withForward(session, async (server) => {
    const { ca: authority, cert, key } = await daemonIdentity(session.record, "cluster");
    const parts = { cluster: session.record.name, user: "quorate", server, serverName: API_NAME, authority };
    return work(await workspace.write("kubeconfig", kubeconfig({ ...parts, credential: { cert, key } })));
  });
}

export async function runOnCluster(session: Session, workspace: Workspace, command: Command, call: Call) {
  const { verb, release, flags, source } = command;
  const [namespace = "", name = ""] = release.split("/");
  const seconds = Math.ceil((millisecondsIn(source?.chart.timeout ?? DEFAULT_TIMEOUT) * session.timeoutScale) / 1000);
  const args = [verb, `--namespace=${namespace}`, `--timeout=${seconds}s`, ...flags, "--", name];
  const shown = (said: unknown): string => causeOf(said, source?.chart, source?.read.valuesFiles);
  const explain = async (signal: AbortSignal): Promise<string | undefined> => {
    const why = await whyPodsWait(await session.anyKube(signal), namespace, signal);
    return why && shown(why);
  };

  let running = true;
  const ended = withKubeconfig(session, workspace, (path) =>
    workspace.run(source ? [...args, source.archive] : args, call.signal, { KUBECONFIG: path }),
  )
    .then(
      () => undefined,
      (error: unknown) => ({ error }),
    )
    .finally(() => {
      running = false;
    });
  const assertEnded = async (): Promise<void> => {
    if (running) throw new Error("Helm has not finished");
  };
  await waitFor(`the release ${release}`, call, assertEnded, { explain, everyMs: 50 }).finally(() => ended);

  const { error } = (await ended) ?? {};
  if (error === undefined) return;
  if (!(error instanceof HelmError)) throw error;
  const timedOut = TIMED_OUT.test(error.message);
  const mayHavePods = timedOut || /hook|pre-|post-|not ready/.test(error.message);
  const pods = mayHavePods && (await within(EXPLAIN_WITHIN_MS, call.signal, explain).catch(() => undefined));
  const message = `Helm could not ${source ? "install" : "uninstall"} ${release}: ${[shown(error), pods].filter(Boolean).join("; ")}`;
  const again = `run \`quorate apply ${session.record.name}\`, with -f if the cluster file has changed`;
  const hint = !source
    ? `Remove it with \`helm uninstall --no-hooks -n ${namespace} ${name}\`, and ${again}.`
    : `${timedOut ? "Put that right, or give the chart a longer `timeout` or `wait: false`" : "Correct the chart or its values"}. Then ${again}.`;
  throw MAY_PASS.test(error.message) && !timedOut
    ? unknownOutcome("chart-failed", message, hint)
    : failure("chart-failed", message, hint);
}
