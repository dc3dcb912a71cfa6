import { nodesOf, refusal } from "@quorate/sdk/internal";
import { isDownByDrift } from "../cluster/drift.ts";
import { labelsPatch, wantedLabels } from "../cluster/labels.ts";
import { isServer, withoutNodes } from "../cluster/membership.ts";
import { isServing, marksOf, memberOfNode, type Observation } from "../cluster/observation.ts";
import { margin } from "../cluster/quorum.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { type ClusterNode, namesOf, nodesIn, serversIn } from "../cluster/record-access.ts";
import { thenCharts } from "./charts.ts";
import { isStopped } from "./diagnosis.ts";
import { Graph, lastOf, type Step, stepId, upTo } from "./graph.ts";
import { planGrowth } from "./growth.ts";
import type { Digests } from "./planning.ts";
import { planRecovery } from "./recovery.ts";
import { refusalOf, unreachableIn } from "./refusals.ts";
import { assertQuorumHolds, inRemovalOrder, isHealthy, isParked, planRemoval, votersOf } from "./removal.ts";

export interface NextSteps {
  readonly steps: readonly Step[];
  /** The steps expected after `steps`, for a preview. They are planned again before they run. */
  readonly later: readonly Step[];
  /** These steps only bring the cluster back up. The rest is planned from the next observation. */
  readonly partial: boolean;
}

/** Starts all stopped machines before it waits for any, since no server is ready without quorum. */
function planPowerUp(record: ClusterRecord, observed: Observation): Step[] {
  const { nodes } = observed;
  const graph = new Graph();
  const serving = [...nodes.values()].some(isServing);
  // A node that is leaving is worth starting only if the others may need its vote.
  const wanted = ({ leaving, voted }: ClusterNode): boolean => !leaving || (voted && !serving);
  for (const node of nodesIn(record).filter(wanted)) {
    graph.node("machine.ensure", node, { unless: !isStopped(nodes.get(node.name)) });
    graph.node("setup.restore", node, { unless: !isDownByDrift(record, node, observed) });
  }
  // Plan again once the machines run: what is found on them may be a reason to refuse.
  if (graph.steps.length > 0) return graph.steps;
  for (const server of serversIn(record).filter(({ leaving }) => !leaving)) {
    const seen = nodes.get(server.name);
    graph.node("server.wait", server, { unless: !seen?.facts?.marks.joined || isServing(seen) });
  }
  return graph.steps;
}

const isNameReused = ({ spec }: ClusterRecord, node: ClusterNode): boolean =>
  nodesOf(spec).some(({ name }) => name === node.name);

/** Labels and taints are set through the API, so this works for unreachable machines too. */
function planLabels(record: ClusterRecord, { kubeNodes }: Observation, names: readonly string[]): Step[] {
  const graph = new Graph();
  for (const node of nodesIn(record).filter(({ name }) => names.includes(name)))
    graph.node("node.register", node, {
      unless: !labelsPatch(wantedLabels(record.spec, node), kubeNodes?.get(node.name)),
    });
  return graph.steps;
}

/** New nodes join before healthy ones leave, so that the cluster is never smaller than it has to be. */
function growThenShrink(record: ClusterRecord, observed: Observation, digests: Digests): Step[] {
  const urgent = urgentRemovals(record, observed).flatMap(({ name }) => (name === record.seed ? [] : [name]));
  const unreachable = unreachableIn(record, observed);
  const present = nodesIn(record).filter(
    (node) => !isParked(record, node, observed) && ![...urgent, ...unreachable].includes(node.name),
  );
  const removals = present.filter((node) => node.leaving && !isNameReused(record, node));
  // One that has just been promoted may not answer yet. Its join waits for that, before any removal.
  const isJoining = (server: ClusterNode): boolean =>
    !server.voted || (!!observed.nodes.get(server.name)?.facts && !marksOf(observed, server).joined);
  const joining = serversIn(record).filter((server) => !server.leaving && isJoining(server));
  assertQuorumHolds(record, observed, removals, namesOf(joining));
  const seed = unreachable.includes(record.seed) ? (present.find(isServer)?.name ?? record.seed) : record.seed;
  const growth = [
    ...planGrowth({ ...record, seed }, observed, digests, present),
    ...planLabels(record, observed, unreachable),
  ];
  const steps = [...growth, ...planRemoval(record, observed, removals, lastOf(growth), true)];
  return thenCharts(steps, { record, observed, digests });
}

const isHalfStarted = ({ name, voted }: ClusterNode, { nodes }: Observation): boolean =>
  voted && nodes.get(name)?.facts?.etcdData === true && !nodes.get(name)?.facts?.marks.joined;

/** A removal needs the API. After an interrupted create or a recovery, start it first on a server that stays. */
function planFirstApi(
  record: ClusterRecord,
  observed: Observation,
  digests: Digests,
  goingNow: readonly string[],
): Step[] {
  const voters = serversIn(record).filter(({ voted, leaving }) => voted && !leaving?.committed);
  const staying = voters.filter(({ leaving }) => !leaving);
  const goingLater = voters.filter(({ name }) => !goingNow.includes(name));
  const candidates = [staying, goingLater].find((some) => some.length > 0) ?? voters;
  const first = candidates.find((server) => isHalfStarted(server, observed));
  if (!first || candidates.some(({ name }) => observed.nodes.get(name)?.api?.ok)) return [];
  const nodes = nodesIn(record).filter(({ name, leaving }) => !leaving || name === first.name);
  const steps = planGrowth({ ...record, seed: first.name }, observed, digests, nodes);
  return upTo(steps, stepId({ type: "api.start", node: first.name }));
}

/** The nodes to remove before any is added, because they are unhealthy or already partly removed. */
function urgentRemovals(record: ClusterRecord, observed: Observation): ClusterNode[] {
  // A half-started only voter is kept and started, so that another server can join it.
  const isNeeded = (node: ClusterNode): boolean =>
    isHalfStarted(node, observed) && serversIn(record).every(({ name, voted }) => !voted || name === node.name);
  return nodesIn(record).filter(
    (node) =>
      node.leaving &&
      !isParked(record, node, observed) &&
      (node.leaving.committed || (!isHealthy(node, observed) && !isNeeded(node))),
  );
}

/**
 * The nodes to remove before growing: etcd adds no member while a voter is down, and a name must be free to be reused.
 * Healthy voters are replaced one at a time: the next leaves after the last replacement has joined.
 */
function earlyRemovals(record: ClusterRecord, observed: Observation, removals: readonly ClusterNode[]): ClusterNode[] {
  const urgent = namesOf(urgentRemovals(record, observed));
  const early = removals.filter((node) => urgent.includes(node.name) || isNameReused(record, node));
  const isHealthyVoter = (node: ClusterNode): boolean =>
    observed.nodes.get(node.name)?.etcd?.ok === true && !!memberOfNode(observed, node)?.votes;
  const canWait = (node: ClusterNode): boolean =>
    isServer(node) && (!urgent.includes(node.name) || (node.name !== record.seed && isHealthyVoter(node)));
  const cannotWait = early.filter((node) => !canWait(node));
  const now = inRemovalOrder(cannotWait, observed);
  const growing = serversIn(record).some((server) => !server.leaving && !marksOf(observed, server).joined);
  return now.length > 0 || growing ? now : early.slice(0, 1);
}

/** Adds to each step how many voters could fail after it. Updates `voters` as members join and leave. */
function withFaultTolerance(steps: readonly Step[], voters: Map<string, boolean>): Step[] {
  return steps.map((step) => {
    if (step.node && step.type === "etcd.leave") voters.delete(step.node);
    else if (step.node && step.holds) voters.set(step.node, true);
    return voters.size === 0
      ? step
      : { ...step, survives: Math.max(0, margin(voters.size, [...voters.values()].filter(Boolean).length)) };
  });
}

/** Plans the steps from the observed state to the record's. Throws a refusal if there is no safe plan. */
export function plan(record: ClusterRecord, observed: Observation, digests: Digests): NextSteps {
  const recovery = planRecovery(record, observed);
  if (recovery.length > 0) return { steps: recovery, later: [], partial: true };
  const refused = refusalOf(record, observed, unreachableIn(record, observed));
  if (refused) throw refused;
  const voters = record.rebuild ? new Map([[record.seed, true]]) : votersOf(record, observed);
  const powerUp = planPowerUp(record, observed);
  if (powerUp.length > 0) return { steps: powerUp, later: [], partial: true };

  const removals = nodesIn(record).filter((node) => node.leaving && !isParked(record, node, observed));
  const first = earlyRemovals(record, observed, removals);
  const names = namesOf(first);
  const firstApi = removals.length > 0 ? planFirstApi(record, observed, digests, names) : [];
  if (firstApi.length > 0) return { steps: firstApi, later: [], partial: true };

  if (first.length === 0)
    return { steps: withFaultTolerance(growThenShrink(record, observed, digests), voters), later: [], partial: false };

  const voted = serversIn(record).filter((server) => server.voted);
  if (voted.length > 0 && voted.every(({ name, leaving }) => leaving?.committed || names.includes(name)))
    throw refusal(
      "would-lose-quorum",
      `Removing ${names.join(", ")} would leave no server`,
      "Add a server under another name first, or delete the cluster.",
    );
  assertQuorumHolds(record, observed, first, []);
  const steps = withFaultTolerance(planRemoval(record, observed, first, [], false), voters);
  const gone = new Set(first.map((node) => memberOfNode(observed, node)));
  const then = {
    ...observed,
    nodes: new Map([...observed.nodes].filter(([name]) => !names.includes(name))),
    members: observed.members?.filter((member) => !gone.has(member)),
  };
  const later = growThenShrink(withoutNodes(record, names), then, digests).map((step) =>
    step.after.length > 0 ? step : { ...step, after: [...lastOf(steps)] },
  );
  return { steps, later: withFaultTolerance(later, voters), partial: false };
}
