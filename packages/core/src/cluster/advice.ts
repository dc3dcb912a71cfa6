import type { ClusterStatus } from "@quorate/sdk/internal";
import { OUTLINES } from "./addons.ts";
import { NOSPACE } from "./etcd-health.ts";
import { lacksAddress, type Observation } from "./observation.ts";
import type { ClusterRecord } from "./record.ts";
import { ownerOfRollout, unfinishedRollout } from "./rollout.ts";
import { withdrawable } from "./withdrawal.ts";

export function unfinishedNote(record: ClusterRecord): string[] {
  const stage = record.authorities?.rotation?.stage;
  if (record.operation.state === "running" || !(stage || record.roll)) return [];
  const { what, command } = unfinishedRollout(record);
  const at = ownerOfRollout(record) === "rotate" ? `, at the stage "${stage}"` : "";
  return [`${what} is unfinished${at}: run \`${command}\` to finish it`];
}

export function removalNotes(record: ClusterRecord): string[] {
  const [apply, repair] = ["apply", "repair"].map((command) => `\`quorate ${command} ${record.name}\``);
  const staying = withdrawable(record).map(({ name }) => name);
  return record.nodes.flatMap(({ name, leaving }) => {
    if (!leaving) return [];
    if (leaving.parked) return `${name} is out of the cluster until it is repaired`;
    if (record.operation.state === "running" || record.rebuild) return `${name} is being removed`;
    if (!staying.includes(name)) return `${name} is partly removed: run ${repair} to finish removing it`;
    return leaving.intact
      ? `the replacement of ${name} has not begun: run ${repair} to check whether it is still needed`
      : `the removal of ${name} is unfinished: run ${apply} to finish it, or ${repair} to keep the node`;
  });
}

const lacksManifests = ({ nodes }: Observation): boolean =>
  [...nodes.values()].some(
    ({ facts }) => facts?.etcdData && facts.drift?.some(({ part }) => part === "manifests" || part === "everything"),
  );

/** The command to run next. It never suggests a destructive one when the fault may be the daemon's own connection. */
export function adviceFor(
  { name, spec, rebuild: recovery }: ClusterRecord,
  { phase, quorum, alarms, nodes }: Pick<ClusterStatus, "phase" | "quorum" | "alarms" | "nodes">,
  observed: Observation,
  drifted: boolean,
): string | null {
  const { kubeNodes, dns, certificates = [] } = observed;
  if (phase === "Stopped") return `Start it with \`quorate start ${name}\`.`;
  const moved = nodes.find((node) => lacksAddress(observed.nodes.get(node.name)))?.name;
  if (moved && drifted && quorum)
    return `Give ${moved} its old address back, or run \`quorate repair ${name}\` to replace the node.`;
  const restore = drifted ? `Run \`quorate repair ${name}\` to put back what Quorate set up.` : null;
  if (phase !== "Degraded" && phase !== "Unavailable") return restore;
  if (recovery) return `A recovery is unfinished. Run \`quorate recover ${name}\` to finish it.`;
  const expired = certificates.some(({ expiresAt }) => Date.parse(expiresAt) < Date.now());
  if (expired || nodes.some(({ reason }) => reason === "CertificateExpired"))
    return `Certificates have expired. Run \`quorate certs renew ${name}\`.`;
  if (quorum === null) return null;
  if (spec.etcd?.external && (!quorum || alarms.length > 0)) return "Fix the external etcd first.";
  // A server that lacks a manifest still has its data, and a recovery would discard some of the others'.
  if (!quorum && restore && lacksManifests(observed)) return restore;
  if (!quorum)
    return `etcd has no quorum. If the servers that are down will not return, run \`quorate recover ${name}\`.`;
  if (alarms.includes("CORRUPT"))
    return `\`quorate repair\` cannot fix corrupt etcd data. Restore a snapshot from \`quorate snapshot list ${name}\`.`;
  if (alarms.includes(NOSPACE)) return `Run \`quorate repair ${name}\` to compact the database and clear the alarm.`;
  const unready = nodes.filter(({ ready }) => !ready);
  if (phase === "Degraded" && unready.length === 0 && dns?.ok === false && !drifted)
    return `If DNS stays down, see \`kubectl -n kube-system logs deploy/coredns\`. If a CoreDNS object was edited, delete it and run \`quorate repair ${name}\`.`;
  const [addon, health] = [...(observed.addons ?? [])].find(([, { ok }]) => !ok) ?? [];
  if (phase === "Degraded" && unready.length === 0 && addon && health?.ok === false && !drifted)
    return health.reason === "AddonMissing"
      ? `Run \`quorate repair ${name}\` to put it back, or \`quorate addons ${name} --disable ${addon}\`.`
      : `If this persists, see \`kubectl -n ${OUTLINES[addon].namespace} describe pods\`.`;
  const readyButUnreachable = unready.filter(
    (node) => node.machine === "unreachable" && kubeNodes?.get(node.name)?.condition === "ready",
  );
  if (readyButUnreachable.length === 0 || readyButUnreachable.length < unready.length)
    return restore ?? `If this persists, run \`quorate repair ${name}\`.`;
  const names = readyButUnreachable.map((node) => node.name).join(", ");
  return `The cluster still has ${names} as Ready, so check the daemon's network and login to those machines before you run \`quorate repair ${name}\`.`;
}
