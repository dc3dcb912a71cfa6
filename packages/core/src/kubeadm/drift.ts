// Finds the objects that kubeadm made, and that somebody has since removed or disabled.

import { capture } from "@quorate/sdk/internal";
import pLimit from "p-limit";
import type { KubeClient } from "../clients/kube/client.ts";
import { dnsPods } from "../clients/kube/dns-pods.ts";
import { isReady } from "../clients/kube/pods.ts";
import { apiServiceAddress } from "../cluster/addresses.ts";
import type { Drift, Observation } from "../cluster/observation.ts";
import reachServiceScript from "../observe/reach-service.sh";
import type { DriftCheck } from "../session/session.ts";
import { MACHINES_AT_ONCE, type Session, silentCall } from "../session/session.ts";
import { script, seconds } from "../session/shell.ts";
import { findAltered, type Phase } from "./objects.ts";

const NODES_TO_AGREE = 3;
const NO_PROXY = "kube-proxy is gone, so new Services and new nodes work only if something has taken its place";

/** True if Services do not work. Asked when kube-proxy was removed, since something may have replaced it. */
async function lacksServices(
  session: Session,
  kube: KubeClient,
  seen: Observation,
  signal: AbortSignal,
): Promise<boolean> {
  const { spec } = session.record;
  const ready = [...(seen.kubeNodes?.values() ?? [])].filter(
    ({ name, condition }) => condition === "ready" && session.isRunning(name),
  );
  const probe = script("", reachServiceScript, apiServiceAddress(spec), seconds(session, 0.5), seconds(session, 0.1));
  const fails = (nodes: typeof ready): Promise<boolean[]> =>
    pLimit(MACHINES_AT_ONCE).map(
      nodes,
      async ({ name }) => (await capture(session.fleet, name, probe, silentCall(signal))).exitCode !== 0,
    );
  // The user's pod network may implement Services and be restarting on one node, so all sampled nodes must fail.
  if (spec.network.cni === "none")
    return ready.length > 0 && !(await fails(ready.slice(0, NODES_TO_AGREE))).includes(false);
  // kube-proxy's rules outlive it, but point at old pods. The sign is DNS that fails while its pods are ready.
  if (seen.dns?.ok === false && (await dnsPods(kube, signal)).some(isReady)) return true;
  return (await fails(ready)).includes(true);
}

/** Reports no drift for a component that the user has replaced with one that works. */
async function driftOfPart(
  session: Session,
  kube: KubeClient,
  part: Phase,
  seen: Observation,
  signal: AbortSignal,
): Promise<Drift[]> {
  const answers = seen.dns?.ok !== false;
  const altered = await findAltered(kube, part, answers, signal);
  const lacks = (kind: string): boolean => altered.some((each) => each.kind === kind);
  const { handBuilt, spec } = session.record;
  if (lacks("DaemonSet") && !(await lacksServices(session, kube, seen, signal)))
    return spec.network.cni === "none" ? [] : [{ part: "note", what: NO_PROXY }];
  if (part === "dns" && answers && handBuilt) return [];
  // CoreDNS pods that are terminating still answer for a few seconds.
  if (lacks("Deployment") && answers && (await dnsPods(kube, signal)).length > 0) return [];
  return altered.map(({ what }) => ({ part, what }));
}

/** Skips an adopted, hand-built cluster until its first rollout, since it may never have had these objects. */
export const kubeadmDrift: DriftCheck = (session, server, seen) =>
  server === undefined || session.record.roll?.takesOver
    ? []
    : session.record.installed
        .filter((part) => part !== "storage")
        .map((part) => (signal) => driftOfPart(session, session.kube(server), part, seen, signal));
