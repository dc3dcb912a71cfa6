import type { ClusterStatus } from "@quorate/sdk/internal";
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

export function leavingNotes(record: ClusterRecord): string[] {
  const [apply, repair] = ["apply", "repair"].map((command) => `\`quorate ${command} ${record.name}\``);
  const staying = withdrawable(record).map(({ name }) => name);
  return record.nodes.flatMap(({ name, leaving }) => {
    if (!leaving) return [];
    if (leaving.parked) return `${name} is out of the cluster until it is repaired`;
    if (record.operation.state === "running" || record.rebuild) return `${name} is leaving`;
    if (!staying.includes(name)) return `${name} is half removed: ${repair} finishes that`;
    return leaving.intact
      ? `the replacement of ${name} has not begun: ${repair} decides afresh`
      : `the removal of ${name} is unfinished: ${apply} finishes it, and ${repair} withdraws it`;
  });
}

const lacksManifests = ({ nodes }: Observation): boolean =>
  [...nodes.values()].some(
    ({ facts }) => facts?.etcdData && facts.drift?.some(({ part }) => part === "manifests" || part === "everything"),
  );

/** The command to run next. It never suggests a destructive one when the fault may be the daemon's own connection. */
export function adviceFor(
  { name, spec, rebuild }: ClusterRecord,
  { phase, quorum, alarms, nodes }: Pick<ClusterStatus, "phase" | "quorum" | "alarms" | "nodes">,
  observed: Observation,
  drifted: boolean,
): string | null {
  const { kubeNodes, dns, certificates = [] } = observed;
  if (phase === "Stopped") return `Start it with \`quorate start ${name}\`.`;
  const moved = nodes.find((node) => lacksAddress(observed.nodes.get(node.name)))?.name;
  if (moved && drifted && quorum)
    return `Give ${moved} its address back. If it is to keep another, \`quorate repair ${name}\` replaces it.`;
  const restore = drifted ? `Run \`quorate repair ${name}\` to put back what Quorate set up.` : null;
  if (phase !== "Degraded" && phase !== "Unavailable") return restore;
  if (rebuild) return `A recovery is unfinished. Carry on with \`quorate recover ${name}\`.`;
  const expired = certificates.some(({ expiresAt }) => Date.parse(expiresAt) < Date.now());
  if (expired || nodes.some(({ reason }) => reason === "CertificateExpired"))
    return `Certificates have expired. Run \`quorate certs renew ${name}\`.`;
  if (quorum === null) return null;
  if (spec.etcd?.external && (!quorum || alarms.length > 0)) return "The external etcd needs your attention first.";
  // A server that lacks a manifest still has its data, and a recovery would discard some of the others'.
  if (!quorum && restore && lacksManifests(observed)) return restore;
  if (!quorum)
    return `etcd has no quorum. If the servers that are down will not return, run \`quorate recover ${name}\`.`;
  if (alarms.includes("CORRUPT"))
    return `\`quorate repair\` cannot mend this. Go back to one of \`quorate snapshot list ${name}\`.`;
  if (alarms.includes(NOSPACE)) return `Run \`quorate repair ${name}\` to compact the database and clear the alarm.`;
  const unready = nodes.filter(({ ready }) => !ready);
  if (phase === "Degraded" && unready.length === 0 && dns?.ok === false && !drifted)
    return `If this does not pass, see \`kubectl -n kube-system logs deploy/coredns\`. To undo an edit, delete that object and run \`quorate repair ${name}\`.`;
  const hidden = unready.filter(
    (node) => node.machine === "unreachable" && kubeNodes?.get(node.name)?.condition === "ready",
  );
  if (hidden.length === 0 || hidden.length < unready.length)
    return restore ?? `If this does not pass, run \`quorate repair ${name}\`.`;
  const names = hidden.map((node) => node.name).join(", ");
  return `The cluster still has ${names} as Ready, so check the daemon's way there before \`quorate repair ${name}\`.`;
}
