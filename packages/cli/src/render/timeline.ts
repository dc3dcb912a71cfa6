import { formatDuration, type Operation } from "@quorate/sdk/internal";
import type { Span, Timeline } from "../operation/timeline.ts";
import { nounOf } from "./lines.ts";
import { plural, printable, shortened, widest } from "./terminal.ts";

const MOST_ROWS = 36;
const NARROWEST_BAR = 10;
const ROOM_BESIDE_LABEL = NARROWEST_BAR + "  100.0 s  ".length;

interface Chart {
  readonly columns: number;
  readonly all: boolean;
}

const matters = ({ critical, state }: Span): boolean => critical || state === "failed";

/** The critical path and any failure, and the longest of the other steps while there is room. */
function choose(steps: readonly Span[]): Span[] {
  const others = steps.filter((step) => !matters(step)).sort((a, b) => b.durationMs - a.durationMs);
  const left = new Set(others.slice(Math.max(0, MOST_ROWS - (steps.length - others.length))));
  return steps.filter((step) => !left.has(step));
}

function labelOf({ node, title, state }: Span, cluster: string): string {
  const short = node?.startsWith(`${cluster}-`) ? node.slice(cluster.length + 1) : node;
  return printable(`${short ? `${short}: ` : ""}${title}${state === "succeeded" ? "" : ` (${state})`}`);
}

function barOf({ startMs, durationMs, critical }: Span, totalMs: number, width: number): string {
  const column = (ms: number): number => Math.round((ms / Math.max(1, totalMs)) * width);
  const from = Math.min(column(startMs), width - 1);
  return " ".repeat(from) + (critical ? "█" : "░").repeat(Math.max(1, column(startMs + durationMs) - from));
}

export function describeTimeline(operation: Operation, { steps, durationMs }: Timeline, chart: Chart): string {
  const { cluster, kind, state } = operation;
  const total = formatDuration(durationMs);
  const heading = `${cluster}: ${nounOf(kind)} ${state === "running" ? "has run for" : `${state} after`} ${total}`;
  if (steps.length === 0)
    return `${heading}, ${operation.steps > 0 ? "and its events are no longer kept" : "with no steps"}`;

  const rows = (chart.all ? steps : choose(steps)).map((step) => ({
    step,
    label: shortened(labelOf(step, cluster), chart.columns - ROOM_BESIDE_LABEL),
    time: `${(step.durationMs / 1000).toFixed(1)} s`,
  }));
  const labels = widest(rows.map(({ label }) => label));
  const times = widest(rows.map(({ time }) => time));
  const margin = labels + times + 4;
  const width = Math.max(NARROWEST_BAR, chart.columns - margin);
  const hidden = steps.length - rows.length;
  return [
    heading,
    "",
    `${" ".repeat(margin)}0${total.padStart(width - 1)}`,
    ...rows.map(
      ({ step, label, time }) => `${label.padEnd(labels)}  ${time.padStart(times)}  ${barOf(step, durationMs, width)}`,
    ),
    "",
    `█ is the critical path.${hidden > 0 ? ` --all adds ${plural(hidden, "shorter step")}.` : ""}`,
  ].join("\n");
}
