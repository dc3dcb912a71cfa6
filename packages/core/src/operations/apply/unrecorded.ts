// Refuses to create a cluster that is already running, though this daemon has no record of it.
import { type Call, type FullSpec, firstFew, nodesOf, type ProblemError, refusal } from "@quorate/sdk/internal";
import { withSpec } from "../../cluster/membership.ts";
import type { ClusterRecord } from "../../cluster/record.ts";
import { isNew } from "../../cluster/record-access.ts";
import { METADATA_PATH, parseMetadata } from "../../kubeadm/node-metadata.ts";
import type { HostFacts } from "../../node/host-facts.ts";
import type { Session } from "../../session/session.ts";
import { readIfThere } from "../../session/shell.ts";

const MOST_NAMED = 6;

/** A record for asking the driver about these machines. Those not in the spec are listed as agents. */
export function probeRecord(record: ClusterRecord, id: string, names: readonly string[]): ClusterRecord {
  const known = new Set(nodesOf(record.spec).map(({ name }) => name));
  const others = names.filter((name) => !known.has(name)).map((name) => ({ name }));
  const agents = nodesOf(record.spec).flatMap(({ role, name, machine }) => (role === "agent" ? { name, machine } : []));
  const spec: FullSpec = others.length > 0 ? { ...record.spec, agents: [...agents, ...others] } : record.spec;
  return withSpec({ ...record, id, nodes: [] }, spec);
}

/** The cluster name in the machine's node.json, if it has one. */
async function clusterOn(session: Session, machine: string, call: Call): Promise<string | undefined> {
  const text = await readIfThere(session, machine, METADATA_PATH, call);
  return text ? parseMetadata(machine, text).name : undefined;
}

function alreadyRuns(machines: readonly string[], cluster: string | undefined, asked: string): ProblemError {
  const subject = `${firstFew(machines, MOST_NAMED)} ${machines.length > 1 ? "run" : "runs"}`;
  const what = cluster
    ? `the cluster ${cluster}, of which this daemon has no record`
    : "a cluster that kubeadm has made";
  const renamed = cluster && cluster !== asked ? `, and \`name: ${cluster}\` in the file` : "";
  return refusal(
    "cluster-exists",
    `${subject} ${what}`,
    `Take it over as it is with \`quorate adopt -f FILE\`${renamed}. That restarts nothing.`,
  );
}

export async function assertHostsRunNone(session: Session, hosts: readonly HostFacts[], call: Call): Promise<void> {
  const server = hosts.find(({ facts }) => facts("runs").includes("api"));
  if (!server || !isNew(session.record)) return;
  const cluster = await clusterOn(session, server.node.name, call);
  // A claimed host of another cluster may be this daemon's. The driver's own check reports that.
  if (cluster !== session.record.name && server.facts("claimed").length > 0) return;
  const nodes = hosts.filter(({ facts }) => facts("runs").length > 0).map(({ node }) => node.name);
  throw alreadyRuns(nodes, cluster, session.record.name);
}

async function machinesOf(session: Session, id: string, call: Call): Promise<string[]> {
  const machines = await session.withRecord({ ...session.record, id }).fleet.list(call);
  const names = machines.map(({ name }) => name).sort();
  const running = machines.find(({ state }) => state === "running");
  const cluster =
    running && (await clusterOn(session.withRecord(probeRecord(session.record, id, names)), running.name, call));
  return cluster === session.record.name ? names : [];
}

/** For machines that a driver creates. Errors are ignored here, since the driver's own check reports their cause. */
export async function assertDriverRunsNone(session: Session, call: Call): Promise<void> {
  const { name, borrowed } = session.record;
  if (borrowed || !isNew(session.record)) return;
  const none = (): string[] => {
    call.signal.throwIfAborted();
    return [];
  };
  for (const id of (await session.fleet.find?.(call).catch(none)) ?? []) {
    const machines = await machinesOf(session, id, call).catch(none);
    if (machines.length > 0) throw alreadyRuns(machines, name, name);
  }
}
