// The messages for an operation that is running, has failed or has succeeded.
import { type ClusterSummary, formatDuration, type Operation, type Problem, problem } from "@quorate/sdk/internal";
import { nounOf } from "../render/lines.ts";
import { describeChanges } from "../render/plan.ts";
import { endOfLifeWarning } from "../render/status.ts";
import { joined, plural, table } from "../render/terminal.ts";

const commandTable = (rows: readonly (readonly [string, string])[]): string => table(rows).replace(/^/gm, "  ");

export const stillRunning = ({ cluster, kind }: Operation): string =>
  `The ${nounOf(kind)} of ${cluster} continues in the daemon.\n${commandTable([
    ["Attach:", `quorate wait ${cluster}`],
    ["Cancel:", `quorate cancel ${cluster}`],
  ])}`;

/** The operations after whose failure the CLI suggests deleting the cluster. */
export const addsMachines = ({ kind }: Operation): boolean => kind === "create" || kind === "apply" || kind === "scale";

/** The command that retries a failed or cancelled operation. */
export function retryOf({ cluster, kind }: Operation): string {
  if (kind === "upgrade") return `quorate upgrade ${cluster}, with the same flags`;
  if (kind === "renew" || kind === "rotate") return `quorate certs ${kind === "renew" ? kind : "rotate-ca"} ${cluster}`;
  if (kind === "rekey") return `quorate secrets rotate-key ${cluster}`;
  if (kind === "restore") return `quorate snapshot restore ${cluster} FILE`;
  return `quorate ${kind === "create" || kind === "scale" ? "apply" : kind} ${cluster}`;
}

function nextAfter(operation: Operation): string {
  const { cluster, kind } = operation;
  if (kind === "delete")
    return `The record is kept until every machine is released. Try again with \`${retryOf(operation)}\`.`;
  const inspect = `quorate status ${cluster}; quorate events ${cluster}; quorate exec ${cluster} NODE -- journalctl -u kubelet`;
  const rows = [
    ["Inspect:", inspect],
    ["Retry:", retryOf(operation)],
  ] as const;
  return addsMachines(operation)
    ? `The machines are kept.\n${commandTable([...rows, ["Delete:", `quorate delete ${cluster}`]])}`
    : commandTable(rows);
}

/** `kept` says whether the cluster still has a record, and so machines. */
export function failureOf(operation: Operation, kept: boolean): Problem {
  const { cluster, kind, state, error } = operation;
  const cause = error ?? problem("unexpected", `The ${nounOf(kind)} of ${cluster} ended as ${state}`);
  if (cause.refused || !kept) return cause;
  return { ...cause, hint: joined("\n", cause.hint, nextAfter(operation)) };
}

export interface MergedContext {
  readonly context: string;
  readonly path: string;
  readonly current: boolean;
}

const PAST_TENSE: Partial<Record<Operation["kind"], string>> = {
  restart: "restarted",
  repair: "repaired",
  recover: "recovered",
  restore: "restored",
  upgrade: "upgraded",
  renew: "renewed",
  adopt: "adopted",
};

function headline(
  { kind, startedAt, endedAt = startedAt, steps, changes = [] }: Operation,
  cluster: ClusterSummary,
): string {
  const { name, phase, servers, agents, kubernetesVersion, endpoint } = cluster;
  const took = formatDuration(Date.parse(endedAt) - Date.parse(startedAt));
  if (kind === "stop")
    return `${name} is stopped after ${took}, and keeps its data. \`quorate start ${name}\` brings it back.`;
  if (kind === "drill") return `${name} passed the drill in ${took}, and is ${phase}.`;
  if (steps + changes.length === 0) return `${name} is ${phase}, and needed no change.`;
  const state = PAST_TENSE[kind] ? `${PAST_TENSE[kind]} and ${phase}` : phase;
  return `${name} is ${state} after ${took}: ${plural(servers, "server")}, ${plural(agents, "agent")}, Kubernetes ${kubernetesVersion} at ${endpoint}`;
}

/** The operations that settle which version a cluster has. */
const SETS_VERSION: readonly Operation["kind"][] = ["create", "apply", "upgrade", "adopt", "restore"];

export function describeSuccess(
  operation: Operation,
  cluster: ClusterSummary,
  merged: MergedContext | undefined,
): string {
  const lines = [
    operation.changes?.length && `${describeChanges(operation.changes)}\n`,
    headline(operation, cluster),
    cluster.phase === "AwaitingNetwork" && "Its nodes become Ready once you install a pod network.",
    SETS_VERSION.includes(operation.kind) && endOfLifeWarning(cluster.kubernetesVersion, cluster.name),
    merged &&
      `The context ${merged.context} is in ${merged.path}. Try: kubectl ${merged.current ? "" : `--context ${merged.context} `}get nodes`,
  ];
  return joined("\n", ...lines);
}
