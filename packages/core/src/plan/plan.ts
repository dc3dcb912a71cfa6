import { nodesOf, refusal } from "@quorate/sdk/internal";
import { isDownByDrift } from "../cluster/drift.ts";
import { labelsPatch, wantedLabels } from "../cluster/labels.ts";
import { isServer, without } from "../cluster/membership.ts";
import { isServing, memberOfNode, type Observation } from "../cluster/observation.ts";
import { margin } from "../cluster/quorum.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import type { ClusterNode } from "../cluster/record-access.ts";
import { nodesIn, serversIn } from "../cluster/record-access.ts";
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

const handsOverName = ({ spec }: ClusterRecord, node: ClusterNode): boolean =>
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
  const waiting = urgentRemovals(record, observed).flatMap(({ name }) => (name === record.seed ? [] : [name]));
  const away = unreachableIn(record, observed);
  const present = nodesIn(record).filter(
    (node) => !isParked(record, node, observed) && ![...waiting, ...away].includes(node.name),
  );
  const leavers = present.filter((node) => node.leaving && !handsOverName(record, node));
  assertQuorumHolds(
    record,
    observed,
    leavers,
    serversIn(record)
      .filter(({ leaving, voted }) => !leaving && !voted)
      .map(({ name }) => name),
  );
  const seed = away.includes(record.seed) ? (present.find(isServer)?.name ?? record.seed) : record.seed;
  const growth = [
    ...planGrowth({ ...record, seed }, observed, digests, present),
    ...planLabels(record, observed, away),
  ];
  return [...growth, ...planRemoval(record, observed, leavers, lastOf(growth), true)];
}

const isHalfStarted = ({ name, voted }: ClusterNode, { nodes }: Observation): boolean =>
  voted && nodes.get(name)?.facts?.etcdData === true && !nodes.get(name)?.facts?.marks.joined;

/** A removal needs the API. After an interrupted create or a recovery, start it first on a server that stays. */
function planFirstApi(record: ClusterRecord, observed: Observation, digests: Digests): Step[] {
  const voters = serversIn(record).filter(({ voted, leaving }) => voted && !leaving?.committed);
  const staying = voters.filter(({ leaving }) => !leaving);
  const heirs = staying.length > 0 ? staying : voters;
  const first = heirs.find((server) => isHalfStarted(server, observed));
  if (!first || heirs.some(({ name }) => observed.nodes.get(name)?.api?.ok)) return [];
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
function goingFirst(record: ClusterRecord, observed: Observation, leavers: readonly ClusterNode[]): ClusterNode[] {
  const urgent = urgentRemovals(record, observed).map(({ name }) => name);
  const early = leavers.filter((node) => urgent.includes(node.name) || handsOverName(record, node));
  const canWait = (node: ClusterNode): boolean =>
    node.role === "server" &&
    (!urgent.includes(node.name) ||
      (node.name !== record.seed &&
        observed.nodes.get(node.name)?.etcd?.ok === true &&
        !!memberOfNode(observed, node)?.votes));
  const now = inRemovalOrder(
    early.filter((node) => !canWait(node)),
    observed,
  );
  const growing = serversIn(record).some(
    ({ name, leaving }) => !leaving && !observed.nodes.get(name)?.facts?.marks.joined,
  );
  return now.length > 0 || growing ? now : early.slice(0, 1);
}

/** Adds to each step how many voters could fail after it. Updates `voters` as members join and leave. */
function withSurvival(steps: readonly Step[], voters: Map<string, boolean>): Step[] {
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
  const rebuilding = planRecovery(record, observed);
  if (rebuilding.length > 0) return { steps: rebuilding, later: [], partial: true };
  const refused = refusalOf(record, observed, unreachableIn(record, observed));
  if (refused) throw refused;
  const voters = record.rebuild ? new Map([[record.seed, true]]) : votersOf(record, observed);
  const revival = planPowerUp(record, observed);
  if (revival.length > 0) return { steps: revival, later: [], partial: true };

  const leavers = nodesIn(record).filter((node) => node.leaving && !isParked(record, node, observed));
  const waking = leavers.length > 0 ? planFirstApi(record, observed, digests) : [];
  if (waking.length > 0) return { steps: waking, later: [], partial: true };

  const first = goingFirst(record, observed, leavers);
  if (first.length === 0)
    return { steps: withSurvival(growThenShrink(record, observed, digests), voters), later: [], partial: false };

  const names = first.map(({ name }) => name);
  if (
    serversIn(record).some(({ voted }) => voted) &&
    !serversIn(record).some(({ name, voted, leaving }) => voted && !leaving?.committed && !names.includes(name))
  ) {
    throw refusal(
      "would-lose-quorum",
      `Removing ${names.join(", ")} would leave no server`,
      "Add a server under another name first, or delete the cluster.",
    );
  }
  assertQuorumHolds(record, observed, first, []);
  const steps = withSurvival(planRemoval(record, observed, first, [], false), voters);
  const gone = new Set(first.map((node) => memberOfNode(observed, node)));
  const then = {
    ...observed,
    nodes: new Map([...observed.nodes].filter(([name]) => !names.includes(name))),
    members: observed.members?.filter((member) => !gone.has(member)),
  };
  const later = growThenShrink(without(record, names), then, digests).map((step) =>
    step.after.length > 0 ? step : { ...step, after: [...lastOf(steps)] },
  );
  return { steps, later: withSurvival(later, voters), partial: false };
}
