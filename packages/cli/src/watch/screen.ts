// The live view's screen, as lines that fit a terminal's size.
import { formatDuration, type NodeStatus } from "@quorate/sdk/internal";
import { describeEvent, nounOf } from "../render/lines.ts";
import { addonsLine, ago, backupLine, etcdLine, headlineOf, NODE_HEADING, nodeRow } from "../render/status.ts";
import { joined, packed, printable, shortened, table, widest } from "../render/terminal.ts";
import type { View } from "./watched.ts";

export interface Size {
  readonly columns: number;
  readonly rows: number;
}

const CLUSTER_HEADING = ["CLUSTER", "PHASE", "READY", "VERSION", "SNAPSHOT", "RUNNING"];
const FEWEST_EVENTS = 3;
const MOST_PROBLEM_LINES = 5;

const clock = (time: string | number): string => new Date(time).toTimeString().slice(0, 8);
const wrapped = (text: string, columns: number): string[] => packed(text.split(/\s+/), columns, "", " ");

/** At most `most` lines, of which the last says how many are left out. */
const cut = (lines: readonly string[], most: number): string[] =>
  lines.length <= most ? [...lines] : [...lines.slice(0, most - 1), `… and ${lines.length - most + 1} more`];

/** Names give way before the columns that say how things are. */
function narrowTable(rows: readonly (readonly string[])[], columns: number): string[] {
  const width = widest(rows.map(([name = ""]) => name)) - Math.max(0, widest(table(rows).split("\n")) - columns);
  const tail = (name: string): string =>
    name.length > Math.max(12, width) ? `…${name.slice(1 - Math.max(12, width))}` : name;
  return table(rows.map(([name = "", ...rest]) => [tail(name), ...rest])).split("\n");
}

function clusterRow({ summary: { name, phase, kubernetesVersion, operation }, status }: View): string[] {
  const nodes = status && `${status.nodes.filter(({ ready }) => ready).length}/${status.nodes.length}`;
  const snapshot = status?.backups?.lastSnapshotAt;
  const running = operation.state === "running" ? operation.kind : undefined;
  const cells = [status?.phase ?? phase, nodes, kubernetesVersion, snapshot && ago(snapshot), running];
  return [name, ...cells.map((cell) => cell ?? "-")];
}

function clusterLines(views: readonly View[], shown: View, { columns, rows }: Size): string[] {
  if (views.length === 1) return [];
  const most = Math.max(2, Math.floor(rows / 6));
  const first = Math.max(0, views.indexOf(shown) - most + 1);
  const listed = views.slice(first, first + most);
  const lines = narrowTable([CLUSTER_HEADING, ...listed.map(clusterRow)], columns - 2);
  return [...lines.map((line, row) => `${listed[row - 1] === shown ? ">" : " "} ${line}`), ""];
}

function operationLines({ summary: { operation }, progress: { done, planned, running } }: View, now: number): string[] {
  const { kind, user, state, startedAt, endedAt = startedAt, paused } = operation;
  const what = joined(" by ", nounOf(kind), user);
  if (state !== "running") return [`Last operation: ${what} ${state} ${ago(endedAt)}`];
  const elapsed = formatDuration(Math.max(0, Math.round((now - Date.parse(startedAt)) / 1000) * 1000));
  const doing = paused ? `paused: ${paused.message}` : [...running.values()].join(", ");
  return [joined(", ", `Running: ${what}`, elapsed, planned > 0 && `${done}/${planned} steps`), `  ${doing}`];
}

/** Where not all fit, those that are not ready come first. */
function nodeLines(nodes: readonly NodeStatus[], columns: number, most: number): string[] {
  const sorted = nodes.length < most ? nodes : nodes.toSorted((a, b) => Number(a.ready) - Number(b.ready));
  return cut(narrowTable([NODE_HEADING, ...sorted.map(nodeRow)], columns), most);
}

function linesOf(views: readonly View[], shown: View, size: Size, now: number): string[] {
  const { summary, status, trouble, events } = shown;
  const head = [
    ...clusterLines(views, shown, size),
    joined(", ", `${summary.name}: ${status ? headlineOf(status) : summary.phase}`, summary.kubernetesVersion),
    "",
  ];
  // What an operation has yet to put right is no problem.
  const { problems = [], advice } = (summary.operation.state !== "running" && status) || {};
  const said = [trouble, ...problems].flatMap((problem) => (problem ? `Problem: ${problem}` : []));
  const facts = [
    "",
    ...(status ? [etcdLine(status), addonsLine(status), backupLine(status)] : []).flatMap((line) =>
      line ? wrapped(line, size.columns) : [],
    ),
    ...operationLines(shown, now),
    ...cut(
      said.flatMap((problem) => wrapped(problem, size.columns)),
      Math.min(MOST_PROBLEM_LINES, Math.floor(size.rows / 8)),
    ),
    ...(advice ? wrapped(advice, size.columns) : []),
    "",
  ];
  const room = size.rows - 1 - head.length - facts.length;
  const nodes = status ? nodeLines(status.nodes, size.columns, Math.max(3, room - FEWEST_EVENTS)) : [];
  const recent = events.slice(Math.max(0, events.length - (room - nodes.length)));
  return [...head, ...nodes, ...facts, ...recent.map((event) => `${clock(event.time)}  ${describeEvent(event)}`)];
}

function framed(lines: readonly string[], clusters: number, { columns, rows }: Size, now: number): string[] {
  const keys = joined("   ", clock(now), clusters > 1 && `Tab: next of ${clusters} clusters`, "q: quit");
  const body = Array.from({ length: rows - 1 }, (_, row) => lines[row] ?? "");
  return [...body, keys].map((line) => shortened(printable(line).replaceAll("\t", " "), columns));
}

export const noticeOf = (notice: string, size: Size, now: number): string[] => framed([notice], 0, size, now);

export const screenOf = (views: readonly View[], shown: View | undefined, size: Size, now: number): string[] =>
  framed(shown ? linesOf(views, shown, size, now) : ["There is no cluster."], views.length, size, now);
