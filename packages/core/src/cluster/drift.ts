// Drift: something that Quorate set up has been changed or removed. `status` reports it, and every plan restores it.
import { firstFew, sha256, type Taint } from "@quorate/sdk/internal";
import { balancerTargets, hasOwnBalancer, nextEndpoint, routeTable } from "./addresses.ts";
import { hasRoutes } from "./digests.ts";
import { labelsPatch, wantedLabels, wasRegistered } from "./labels.ts";
import { type Drift, isServing, type MachineFacts, type MachinePart, type Observation } from "./observation.ts";
import type { ClusterRecord } from "./record.ts";
import { type ClusterNode, nodesIn } from "./record-access.ts";

type AddressOf = (node: string) => string | undefined;

/** Drift has a meaning only in a cluster that is built, running and not in recovery. */
export const isSetUp = ({ stage, rebuild: recovery, stopped }: ClusterRecord): boolean =>
  stage === "built" && !recovery && !stopped;

/** Routes cannot be written before every node has a machine. */
export const canRoute = (record: ClusterRecord, addressOf: AddressOf): boolean =>
  record.nodes.every(({ name }) => addressOf(name));

/** The drift that a machine reports, without the parts that do not apply to this node now. */
export function driftIn(
  record: ClusterRecord,
  { role, voted, leaving }: ClusterNode,
  facts: MachineFacts | undefined,
  addressOf: AddressOf,
): Drift<MachinePart>[] {
  if (!isSetUp(record) || leaving?.committed || (role === "server" && !voted)) return [];
  return (facts?.drift ?? []).filter(({ part }) => {
    if (part === "everything") return !record.bare;
    return !leaving && (part !== "network" || canRoute(record, addressOf));
  });
}

const addressesIn =
  ({ nodes }: Observation): AddressOf =>
  (name) =>
    nodes.get(name)?.machine?.address;

export const driftOn = (record: ClusterRecord, node: ClusterNode, observed: Observation): Drift<MachinePart>[] =>
  driftIn(record, node, observed.nodes.get(node.name)?.facts, addressesIn(observed));

/** The parts that the step `setup.restore` would restore. A lost address needs a replacement instead. */
export const restorable = (record: ClusterRecord, node: ClusterNode, observed: Observation): MachinePart[] =>
  driftOn(record, node, observed).flatMap(({ part }) => (part === "address" ? [] : part));

/** Drift may keep the node from starting, so its setup must be restored before anything waits for it. */
export function isDownByDrift(record: ClusterRecord, node: ClusterNode, observed: Observation): boolean {
  const parts = restorable(record, node, observed);
  const silent = node.role === "server" && !isServing(observed.nodes.get(node.name));
  return parts.includes("everything") || (silent && parts.length > 0);
}

export const hasDrifted = ({ drift = [] }: Observation, part: Drift["part"]): boolean =>
  drift.some((each) => each.part === part);

/** Reports routes and balancer targets on this node that no longer match the other nodes. */
function outdatedOn(record: ClusterRecord, node: ClusterNode, observed: Observation): string[] {
  const { joined, network, balancer } = observed.nodes.get(node.name)?.facts?.marks ?? {};
  const addressOf = addressesIn(observed);
  if (!joined) return [];
  const routes = routeTable(record, (name) => observed.nodes.get(name)?.machine);
  const balances = balancer && hasOwnBalancer(record, node) && !nextEndpoint(record);
  return [
    ...(network && !hasRoutes(network, routes) ? ["its routes to pods are out of date"] : []),
    ...(balances && balancer !== sha256(balancerTargets(record, addressOf))
      ? ["its balancer's list of servers is out of date"]
      : []),
  ];
}

/** The labels and taints that were removed from the Node. Those that were never applied are not drift. */
function lostLabels({ spec }: ClusterRecord, node: ClusterNode, { nodes, kubeNodes }: Observation): string[] {
  const [found, wanted] = [kubeNodes?.get(node.name), wantedLabels(spec, node)];
  const patch = found && labelsPatch(wanted, found);
  if (!patch || node.leaving || !nodes.get(node.name)?.facts?.marks.joined) return [];
  const given = wasRegistered(found)
    ? Object.entries(patch.annotations).every(([key, value]) => found.annotations[key] === value)
    : !node.handBuilt;
  if (!given) return [];
  const named = ({ key, value, effect }: Taint): string => `${key}${value ? `=${value}` : ""}:${effect}`;
  const labels = Object.entries(wanted.labels).filter(([key, value]) => found.labels[key] !== value);
  const taints = wanted.taints.map(named).filter((taint) => !found.taints.map(named).includes(taint));
  return [
    ...labels.map(([key, value]) => `its Node lacks the label ${key}=${value}`),
    ...taints.map((taint) => `its Node lacks the taint ${taint}`),
  ];
}

const inOneLine = (subject: string, all: readonly string[]): string[] =>
  all.length > 0 ? [`${subject}: ${firstFew([...new Set(all)], 3)}`] : [];

const COMPONENTS: Readonly<Partial<Record<Drift["part"], string>>> = {
  dns: "CoreDNS",
  "kube-proxy": "kube-proxy",
  "join rules": "the join rules",
  configuration: "the uploaded configuration",
  ports: "the published ports",
};

/** One line for each drifted component or node. None during an operation, whose unfinished work would show as drift. */
export function driftProblems(record: ClusterRecord, observed: Observation): string[] {
  if (!isSetUp(record) || record.operation.state === "running") return [];
  const all = nodesIn(record);
  const steady = canRoute(record, addressesIn(observed)) && !all.some(({ leaving }) => leaving);
  const ofCluster = Object.entries(COMPONENTS).flatMap(([part, subject]) =>
    inOneLine(subject, observed.drift?.flatMap((each) => (each.part === part ? each.what : [])) ?? []),
  );
  const ofNodes = all.flatMap((node) =>
    inOneLine(node.name, [
      ...driftOn(record, node, observed).map(({ what }) => what),
      ...(steady ? outdatedOn(record, node, observed) : []),
      ...lostLabels(record, node, observed),
    ]),
  );
  return [...ofCluster, ...ofNodes];
}
