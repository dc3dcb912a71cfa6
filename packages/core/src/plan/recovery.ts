// Recreates etcd from a surviving member's data or a snapshot: when that is safe, and the steps.
import { refusal } from "@quorate/sdk/internal";
import { rejoinsOnSameHost, withNodeParked, withoutNodes } from "../cluster/membership.ts";
import type { Observation } from "../cluster/observation.ts";
import { quorum } from "../cluster/quorum.ts";
import type { ClusterRecord, Recovery } from "../cluster/record.ts";
import { type ClusterNode, namesOf, nodesIn, serversIn, withNode } from "../cluster/record-access.ts";
import { hasLeader, isStopped } from "./diagnosis.ts";
import { type Gate, Graph, type Step } from "./graph.ts";
import { provision } from "./provision.ts";
import { hasVoted, votingServers } from "./refusals.ts";

const listed = (nodes: readonly ClusterNode[]): string => namesOf(nodes).join(", ");
const asFlags = (nodes: readonly ClusterNode[]): string => nodes.map(({ name }) => `--lost ${name}`).join(" ");
const stateOf = ({ nodes }: Observation, { name }: ClusterNode) => nodes.get(name)?.machine?.state;

/** The servers that a recovery can take data from. A stopped one counts, since its data cannot be checked yet. */
export const survivingMembers = (
  record: ClusterRecord,
  observed: Observation,
  lost: readonly string[],
): ClusterNode[] =>
  serversIn(record).filter(
    (server) =>
      !lost.includes(server.name) &&
      hasVoted(server, observed) &&
      (stateOf(observed, server) === "stopped" || observed.nodes.get(server.name)?.facts?.etcdData === true),
  );

/** A recovery forces a new etcd cluster, which is unsafe while the old one has quorum or could regain it. */
export function assertQuorumLost(record: ClusterRecord, observed: Observation, lost: readonly string[]): void {
  if (record.rebuild) return;
  const repair = `\`quorate repair ${record.name}\``;
  const led = serversIn(record).filter(({ name }) => hasLeader(observed.nodes.get(name)));
  if (led.length > 0)
    throw refusal("has-quorum", `etcd has a leader, seen by ${listed(led)}`, `Replace dead servers with ${repair}.`);
  const surviving = survivingMembers(record, observed, lost);
  const stopped = surviving.filter(({ name }) => isStopped(observed.nodes.get(name)));
  const voters = votingServers(record, observed);
  if (stopped.length > 0 && surviving.length >= quorum(voters.length))
    throw refusal(
      "has-quorum",
      `Starting ${listed(stopped)} would bring quorum back, with nothing lost`,
      `Run ${repair}. To give up those machines and their data instead, add ${asFlags(stopped)}.`,
    );
}

/** Each machine must be gone, reachable, or declared `--lost`: unreachable servers may still form a quorum. */
export function assertAccountedFor(record: ClusterRecord, observed: Observation, lost: readonly string[]): void {
  if (record.spec.etcd?.external)
    throw refusal("external-etcd", `${record.name} has an external etcd`, "Restore it with etcd's tools.");
  const unreachable = nodesIn(record).filter(
    (node) => stateOf(observed, node) === "unreachable" && !lost.includes(node.name) && !node.leaving?.parked,
  );
  if (unreachable.length === 0) return;
  throw refusal(
    "not-seen-gone",
    `Quorate cannot reach ${listed(unreachable)}, and servers that it cannot reach may still be a quorum`,
    `Bring each machine back, or make sure that it is off and stays off, and add ${asFlags(unreachable)}.${record.borrowed ? " To replace hosts, add -f with a cluster file that lists the new ones." : ""}`,
  );
}

/** Adds the recovery to the record. A lost node that was being removed is dropped, so its successor can join. */
export function withRecovery(record: ClusterRecord, observed: Observation, asked: Recovery): ClusterRecord {
  const isOut = (node: ClusterNode): boolean => !stateOf(observed, node) || asked.lost.includes(node.name);
  const out = nodesIn(record).filter((node) => isOut(node) || node.leaving?.parked);
  const unreachable = out.filter((node) => record.borrowed && stateOf(observed, node) === "unreachable");
  const isParked = (node: ClusterNode): boolean =>
    unreachable.includes(node) && (!node.leaving || rejoinsOnSameHost(record, node));
  const dropped = out.filter(
    (node) => node.leaving && !isParked(node) && (!stateOf(observed, node) || unreachable.includes(node)),
  );

  let next = withoutNodes(record, namesOf(dropped));
  for (const node of out.filter(isParked)) next = withNodeParked(next, node.name);
  for (const { name } of out.filter((node) => !stateOf(observed, node)))
    next = withNode(next, name, { ip: undefined, ipv6: undefined });
  const renewed = [...new Set([...namesOf(out), ...(record.rebuild?.renewed ?? [])])];
  // Once a node is dropped or parked there is no way back, so the recovery skips the stage `decided`.
  const final = dropped.length > 0 || unreachable.length > 0 || record.rebuild !== undefined;
  const stage = asked.stage === "decided" && final ? "halting" : asked.stage;

  const staying = serversIn(next).filter(({ leaving }) => !leaving);
  const first =
    stage === "restored" ? { name: record.seed } : (staying.find(({ name }) => !renewed.includes(name)) ?? staying[0]);
  if (!first && asked.snapshot)
    throw refusal(
      "no-server",
      `${record.name} has no server left to restore onto`,
      "Name new hosts in a cluster file, and add --file FILE.",
    );
  return { ...next, seed: first?.name ?? next.seed, stopped: undefined, rebuild: { ...asked, renewed, stage } };
}

const isAbandoned = (record: ClusterRecord, observed: Observation, node: ClusterNode): boolean =>
  !record.borrowed &&
  record.rebuild?.lost.includes(node.name) === true &&
  (stateOf(observed, node) ?? "running") !== "running";

/** Steps that may fail run before anything is stopped, and all old servers stop before etcd is restored. */
function planRestoring(record: ClusterRecord, observed: Observation, { snapshot, lost }: Recovery): Step[] {
  assertAccountedFor(record, observed, lost);
  const graph = new Graph();
  const nodes = nodesIn(record);
  const answering = [...observed.nodes.values()].some(({ etcd }) => etcd?.report);
  const saved = graph.cluster("snapshot.save", { detail: "restore", unless: !answering });
  const abandoned = nodes.filter((node) => isAbandoned(record, observed, node));
  const first = snapshot ? nodes.find(({ name }) => name === record.seed) : survivingMembers(record, observed, lost)[0];
  if (!first)
    throw refusal(
      "no-survivor",
      `No server of ${record.name} has data left`,
      `Run \`quorate recover ${record.name}\` again.`,
    );

  const released = abandoned.some(({ name }) => name === first.name) ? graph.node("machine.abandon", first) : [];
  const others = nodes.filter((node) => node.name !== first.name);
  const boot = (node: ClusterNode, after: Gate): Gate =>
    graph.node("machine.ensure", node, {
      after: [after],
      unless: stateOf(observed, node) === "running" && !isStopped(observed.nodes.get(node.name)),
    });
  const provisioned = provision(graph, record, observed, first, boot(first, released));
  const toolsChecked = graph.node("etcd.check-tools", first, { after: [provisioned] });
  const ready = [...saved, ...graph.node("snapshot.load", first, { after: [toolsChecked], unless: !snapshot })];

  const ended = others.map((node): Gate => {
    if (abandoned.includes(node)) return graph.node("machine.abandon", node, { after: [ready] });
    const reachable = stateOf(observed, node) === "running" || stateOf(observed, node) === "stopped";
    return reachable ? graph.node("control-plane.remove", node, { after: [boot(node, ready)] }) : [];
  });
  const halted = graph.node("control-plane.remove", first, { after: [ready] });
  graph.cluster("etcd.restore", { after: [halted, ...ended] });
  return graph.steps;
}

/** Once this returns no steps, the cluster grows from its first server, as a new one would. */
export function planRecovery(record: ClusterRecord, observed: Observation): Step[] {
  if (!record.rebuild) return [];
  if (record.rebuild.stage !== "restored") return planRestoring(record, observed, record.rebuild);
  const graph = new Graph();
  // A server's peer URL is stored before it joins, so a server without one still has the old cluster's data.
  for (const node of nodesIn(record).filter(({ peerUrl }) => !peerUrl)) {
    graph.node("machine.abandon", node, { unless: !isAbandoned(record, observed, node) });
    graph.node("etcd.set-aside", node, {
      unless: node.role === "agent" || !observed.nodes.get(node.name)?.facts?.etcdData,
    });
  }
  return graph.steps;
}
