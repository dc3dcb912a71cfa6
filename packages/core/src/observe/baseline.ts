// Finds what is broken before a rollout, restart or start, so that the operation does not wait for it to work.
import { type Call, messageOf, waitFor, within } from "@quorate/sdk/internal";
import type { KubeClient } from "../clients/kube/client.ts";
import { listNodes } from "../clients/kube/nodes.ts";
import { assertRolledOut, COREDNS, KUBE_PROXY, runsPods } from "../clients/kube/workloads.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { type Session, silentCall } from "../session/session.ts";
import { assertDnsAnswers, assertServicesWork } from "./services.ts";

export type BrokenParts = NonNullable<ClusterRecord["excused"]>;

const API_WITHIN_MS = 2000;
/** Long enough that a pod that is being replaced does not count as broken. */
const WORKS_WITHIN_MS = 5000;

/** Cluster DNS is reached through a Service, so it fails whenever Services do. */
const BOTH: BrokenParts = ["Services", "DNS"];

/**
 * What cannot work because kube-proxy or CoreDNS has no pods. kube-proxy's last rules hold only until a pod moves or a
 * machine restarts. The user's own pod network may replace kube-proxy, so it is not required then.
 */
async function removedFrom({ installed, spec }: ClusterRecord, kube: KubeClient, signal: AbortSignal) {
  const needsProxy = installed.includes("kube-proxy") && spec.network.cni !== "none";
  if (needsProxy && !(await runsPods(kube, KUBE_PROXY, signal))) return BOTH;
  return installed.includes("dns") && !(await runsPods(kube, COREDNS, signal)) ? (["DNS"] as const) : [];
}

/** What an operation does not wait for: what was broken before it began, and what has no pods. */
export async function brokenPartsIn(
  record: ClusterRecord,
  kube: KubeClient,
  signal: AbortSignal,
): Promise<BrokenParts> {
  return [...new Set([...(record.excused ?? []), ...(await removedFrom(record, kube, signal))])];
}

async function findBroken(session: Session, server: string, call: Call): Promise<BrokenParts> {
  const { record } = session;
  const kube = session.kube(server);
  const fails = (what: string, probe: (quiet: Call) => Promise<unknown>): Promise<boolean> =>
    within(WORKS_WITHIN_MS * session.timeoutScale, call.signal, (signal) =>
      waitFor(what, silentCall(signal), () => probe(silentCall(signal))),
    ).then(
      () => false,
      (error: unknown) => {
        call.signal.throwIfAborted();
        call.progress(`continuing without ${what}. ${messageOf(error)}`);
        return true;
      },
    );
  const [removed, nodes] = await Promise.all([removedFrom(record, kube, call.signal), listNodes(kube, call.signal)]);
  const unready = [...nodes.values()].filter(({ condition }) => condition !== "ready").length;
  if (removed.includes("Services") || unready === nodes.size) return removed;

  const [noServices, noDns] = await Promise.all([
    fails("Services", async (quiet) => {
      await assertRolledOut(kube, KUBE_PROXY, unready, quiet.signal);
      await assertServicesWork(session, server, quiet);
    }),
    record.installed.includes("dns") &&
      removed.length === 0 &&
      fails("cluster DNS", async (quiet) => {
        await assertRolledOut(kube, COREDNS, 0, quiet.signal);
        await assertDnsAnswers(session, server, quiet);
      }),
  ]);
  return noServices ? BOTH : noDns ? ["DNS"] : removed;
}

/** What does not work now. `undefined` if no API server answers. */
export async function findBaseline(session: Session, call: Call): Promise<BrokenParts | undefined> {
  return within(API_WITHIN_MS * session.timeoutScale, call.signal, (signal) => session.readyServer(signal))
    .then((server) => findBroken(session, server, call))
    .catch(() => void call.signal.throwIfAborted());
}
