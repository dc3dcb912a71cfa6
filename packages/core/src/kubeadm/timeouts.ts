// Kubernetes' own timeouts, for slow machines. Each is its default times `patience`, and is left unset if that is 1.
import { API_PORT, type FullSpec, LOOPBACK } from "@quorate/sdk/internal";
import { refusesAnonymous } from "../cluster/anonymous.ts";
import { timeoutScaleOf } from "../cluster/record-access.ts";
import type { Mapping } from "./differences.ts";

type Flags = { readonly extraArgs?: readonly { readonly name: string }[] };

/** etcd refuses an election timeout of over 50 s. */
const MOST_FOR_ETCD = 50;

const times = (spec: FullSpec, usual: number): number => usual * timeoutScaleOf(spec);
const ifSlow = (spec: FullSpec, settings: Mapping): Mapping => (timeoutScaleOf(spec) > 1 ? settings : {});

/**
 * The `wanted` flags, minus those that the user sets, since kubeadm would pass both in an order of its own. If the user
 * sets any flag that matches `together`, all that match are left out.
 */
export function flags(wanted: Record<string, string>, { extraArgs = [] }: Flags = {}, together = /^$/): Flags {
  const own = extraArgs.map(({ name }) => name);
  const taken = (name: string): boolean =>
    own.includes(name) || (together.test(name) && own.some((each) => together.test(each)));
  return { extraArgs: Object.entries(wanted).flatMap(([name, value]) => (taken(name) ? [] : [{ name, value }])) };
}

export function scaledClusterTimeouts(spec: FullSpec): Mapping {
  const { apiServer, controllerManager, scheduler, etcd } = spec.kubeadm?.clusterConfiguration ?? {};
  const seconds = (usual: number): string => `${times(spec, usual)}s`;
  const lease = {
    "leader-elect-lease-duration": seconds(15),
    "leader-elect-renew-deadline": seconds(10),
    "leader-elect-retry-period": seconds(2),
  };
  const ofLease = /^leader-elect-(lease|renew|retry)/;
  const heartbeat = Math.min(times(spec, 100), 100 * MOST_FOR_ETCD);
  const raft = { "heartbeat-interval": String(heartbeat), "election-timeout": String(10 * heartbeat) };
  return ifSlow(spec, {
    apiServer: flags({ "etcd-healthcheck-timeout": seconds(2), "etcd-readycheck-timeout": seconds(2) }, apiServer),
    controllerManager: flags({ ...lease, "node-monitor-grace-period": seconds(50) }, controllerManager, ofLease),
    scheduler: flags(lease, scheduler, ofLease),
    etcd: spec.etcd?.external ? undefined : { local: flags(raft, etcd?.local, /^(heartbeat|election)-/) },
  });
}

export const scaledInitTimeouts = (spec: FullSpec): Mapping =>
  ifSlow(spec, { timeouts: { kubernetesAPICall: `${times(spec, 60)}s` } });

export const scaledKubeletTimeouts = (spec: FullSpec): Mapping =>
  ifSlow(spec, { runtimeRequestTimeout: `${times(spec, 120)}s` });

/**
 * A kubelet's probes send no certificate, so with `anonymous-auth=false` it would restart the API server for ever. They
 * only connect instead. That says nothing of readiness, so that probe goes: nothing routes by it.
 */
const CONNECTS = { httpGet: null, tcpSocket: { host: LOOPBACK, port: API_PORT } };
const WITHOUT_CREDENTIALS = { livenessProbe: CONNECTS, startupProbe: CONNECTS, readinessProbe: null };

/** Keyed by kubeadm's name for each patch target, and perhaps a suffix, which it applies later. */
export function probePatches(spec: FullSpec): Record<string, object> {
  const alive = { livenessProbe: { periodSeconds: times(spec, 10), timeoutSeconds: times(spec, 15) } };
  const started = { ...alive, startupProbe: { failureThreshold: times(spec, 24) } };
  const ready = { ...started, readinessProbe: { periodSeconds: times(spec, 1) } };
  const pod = (name: string, probes: Mapping): Mapping => ({ spec: { containers: [{ name, ...probes }] } });
  // Otherwise a CoreDNS pod that is ready in a second is not used for ten.
  const readinessProbe = {
    periodSeconds: times(spec, 1),
    failureThreshold: 10,
    ...ifSlow(spec, { timeoutSeconds: times(spec, 1) }),
  };
  return {
    corednsdeployment: { spec: { template: pod("coredns", { readinessProbe, ...ifSlow(spec, alive) }) } },
    ...(timeoutScaleOf(spec) > 1 && {
      etcd: pod("etcd", ready),
      "kube-apiserver": pod("kube-apiserver", ready),
      "kube-controller-manager": pod("kube-controller-manager", started),
      "kube-scheduler": pod("kube-scheduler", started),
    }),
    ...(refusesAnonymous(spec) && { "kube-apiserver-tcp": pod("kube-apiserver", WITHOUT_CREDENTIALS) }),
  };
}
