// What keeps an add-on from being turned on, and what a cluster lacks without one.
import { type Call, type FullSpec, firstFew, imagesOfAddons, refusal } from "@quorate/sdk/internal";
import { ifNotFound, type KubeClient, listAll } from "../clients/kube/client.ts";
import { APPS } from "../clients/kube/workloads.ts";
import { ADDON_LABEL, defaultAddons, nameIn, OUTLINES, wantedAddons, withAddons } from "../cluster/addons.ts";
import type { Drift, Observation } from "../cluster/observation.ts";
import { hasCertifiedKubelets } from "../cluster/security.ts";
import { readBundle } from "../node/bundles.ts";
import type { DriftCheck, Session } from "../session/session.ts";
import { holdsImage } from "./images.ts";

/** A bundle that the user names may be for an air gap, where a default whose images it lacks could never start. */
export async function withDefaultAddons(spec: FullSpec, bare: boolean): Promise<FullSpec> {
  const path = bare && spec.kubernetes?.bundle;
  // Preflight reports a bundle that cannot be read.
  const bundle = path ? await readBundle(path).catch(() => undefined) : undefined;
  const defaults = defaultAddons(spec).filter((name) =>
    imagesOfAddons([name]).every((image) => !bundle || holdsImage(bundle.manifest, image)),
  );
  return withAddons(spec, defaults);
}

export function missingDefaults(spec: FullSpec): string[] {
  const missing = defaultAddons(spec).filter((name) => spec.addons?.[name] === undefined);
  const fix = "Make the bundle again with `quorate bundle create`, or turn that on for the nodes to pull.";
  return missing.map(
    (name) => `The bundle lacks the images of \`addons.${name}\`, so the cluster goes without. ${fix}`,
  );
}

/** The scheduler would evict a pod that has one of the ingress controller's ports. */
async function assertPortsFree(kube: KubeClient, signal: AbortSignal): Promise<void> {
  type Port = { hostPort?: number; protocol?: string };
  type Pod = { metadata: { name: string; namespace: string }; spec: { containers: { ports?: Port[] }[] } };
  const isWanted = ({ hostPort = 0, protocol }: Port): boolean => protocol === "TCP" && [80, 443].includes(hostPort);
  for await (const { metadata, spec } of listAll<Pod>(
    kube,
    "/api/v1/pods?fieldSelector=status.phase%3DRunning",
    signal,
  )) {
    const port = spec.containers.flatMap(({ ports = [] }) => ports).find(isWanted)?.hostPort;
    if (port && metadata.namespace !== OUTLINES.ingress.namespace)
      throw refusal(
        "addon-conflict",
        `\`addons.ingress\` needs the nodes' port ${port}, which the pod ${metadata.namespace}/${metadata.name} has`,
        "Remove that first, or leave the add-on off.",
      );
  }
}

/** The relay would take the port from a component that listens on the server's address itself. */
function assertOnLoopback({ kubeadm }: FullSpec): void {
  const { scheduler, controllerManager, etcd } = kubeadm?.clusterConfiguration ?? {};
  const flag = [scheduler, controllerManager, etcd?.local]
    .flatMap((component) => component?.extraArgs ?? [])
    .find(({ name }) => ["bind-address", "secure-port", "listen-metrics-urls"].includes(name));
  if (flag)
    throw refusal(
      "addon-conflict",
      `\`addons.controlPlaneMetrics\` needs the control plane at its default addresses, and \`kubeadm\` sets \`${flag.name}\``,
      "Remove that flag first, or leave the add-on off.",
    );
}

export async function assertAddonsFit(session: Session, { kubeNodes }: Observation, { signal }: Call): Promise<void> {
  const { record } = session;
  if (record.spec.addons?.metrics && !hasCertifiedKubelets(record))
    throw refusal(
      "addon-conflict",
      "`addons.metrics` verifies kubelets, and theirs are self-signed",
      record.stage === "built"
        ? `Set \`security.verifyKubelets: true\`, or run \`quorate secure ${record.name}\`.`
        : "Leave out `security.verifyKubelets: false`.",
    );
  if (record.spec.addons?.controlPlaneMetrics) assertOnLoopback(record.spec);
  const added = kubeNodes ? wantedAddons(record.spec).filter((name) => !record.addons?.[name]) : [];
  if (added.includes("ingress")) await assertPortsFree(await session.anyKube(signal), signal);
  for (const name of added)
    for (const path of OUTLINES[name].offers?.(record.spec) ?? []) {
      const kube = await session.anyKube(signal);
      const found = await kube.get<{ metadata: { labels?: object } }>(path, signal).catch(ifNotFound);
      const rename = name === "storage" ? " give the add-on another `className`," : "";
      if (found && !(ADDON_LABEL in (found.metadata.labels ?? {})))
        throw refusal(
          "addon-conflict",
          `\`addons.${name}\` needs ${nameIn(path)}, which something else has installed`,
          `Remove that first,${rename} or leave the add-on off.`,
        );
    }
}

/** The images of pod networks and firewalls that enforce NetworkPolicies. */
const ENFORCERS = /antrea|calico|cilium|kindnet|kube-network-policies|kube-ovn|kube-router|ovn-kube|weave-npc/;

async function unenforced(kube: KubeClient, cluster: string, signal: AbortSignal): Promise<Drift[]> {
  type Policy = { metadata: { name: string; namespace: string } };
  const names: string[] = [];
  for await (const { metadata } of listAll<Policy>(kube, "/apis/networking.k8s.io/v1/networkpolicies", signal))
    names.push(`${metadata.namespace}/${metadata.name}`);
  if (names.length === 0) return [];
  type DaemonSet = { spec: { template: { spec: { containers: { image: string }[] } } } };
  for await (const { spec } of listAll<DaemonSet>(kube, `${APPS}/daemonsets`, signal))
    if (spec.template.spec.containers.some(({ image }) => ENFORCERS.test(image))) return [];
  const fix = `run \`quorate addons ${cluster} --enable networkPolicy\``;
  return [{ part: "note", what: `nothing enforces the NetworkPolicies ${firstFew(names, 5)}: ${fix}` }];
}

export const unenforcedPolicies: DriftCheck = (session, server) =>
  server === undefined || session.record.addons?.networkPolicy
    ? []
    : [(signal) => unenforced(session.kube(server), session.record.name, signal)];
