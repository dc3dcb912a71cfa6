// What to say of an operation, by how it stands.
import { type ClusterSummary, formatDuration, type Operation, type Problem, problem } from "@quorate/sdk/internal";
import { plural, table } from "../render/terminal.ts";

const ways = (rows: readonly (readonly [string, string])[]): string => table(rows).replace(/^/gm, "  ");

export const stillRunning = ({ cluster, kind }: Operation): string =>
  `The ${kind} of ${cluster} goes on in the daemon.\n${ways([
    ["Attach:", `quorate wait ${cluster}`],
    ["Cancel:", `quorate cancel ${cluster}`],
  ])}`;

/** `kept` says whether the cluster still has a record, and so machines. */
export function failureOf({ cluster, kind, state, error }: Operation, kept: boolean): Problem {
  const cause = error ?? problem(state, `The ${kind} of ${cluster} ended as ${state}`);
  if (cause.refused || !kept) return cause;
  const next =
    kind === "delete"
      ? `The record is kept until every machine is released. Try again with \`quorate delete ${cluster}\`.`
      : `The machines are kept.\n${ways([
          [
            "Look:",
            `quorate status ${cluster}; quorate events ${cluster}; quorate exec ${cluster} NODE -- journalctl -u kubelet`,
          ],
          ["Retry:", `quorate apply ${cluster}`],
          ["Delete:", `quorate delete ${cluster}`],
        ])}`;
  return { ...cause, hint: [cause.hint, next].filter(Boolean).join("\n") };
}

export interface MergedContext {
  readonly context: string;
  readonly path: string;
  readonly current: boolean;
}

export function describeSuccess(
  { startedAt, endedAt = startedAt, steps }: Operation,
  cluster: ClusterSummary,
  merged: MergedContext | undefined,
): string {
  const { name, phase, servers, agents, kubernetesVersion, endpoint } = cluster;
  const took = formatDuration(Date.parse(endedAt) - Date.parse(startedAt));
  const lines = [
    steps === 0
      ? `${name} is ${phase}, and needed no change.`
      : `${name} is ${phase} after ${took}: ${plural(servers, "server")}, ${plural(agents, "agent")}, Kubernetes ${kubernetesVersion} at ${endpoint}`,
    phase === "AwaitingNetwork" && "Its nodes become Ready once you install a pod network.",
    merged &&
      `The context ${merged.context} is in ${merged.path}. Try: kubectl ${merged.current ? "" : `--context ${merged.context} `}get nodes`,
  ];
  return lines.filter(Boolean).join("\n");
}
