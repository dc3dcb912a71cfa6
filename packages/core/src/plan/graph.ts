import type { PlannedStep } from "@quorate/sdk/internal";
import { type ClusterStepType, type NodeStepType, STEPS, type StepType } from "./steps.ts";

export interface Step extends PlannedStep {
  readonly type: keyof typeof STEPS;
  /** Which add-on it applies, why it saves a snapshot, or on what condition it rolls back. */
  readonly detail?: string;
}

/** The ids of the steps that must end before something is true. Empty if it is true already. */
export type Gate = readonly string[];

export const stepId = ({ type, node, detail }: Pick<Step, "type" | "node" | "detail">): string =>
  `${node ? `${node}: ` : ""}${type}${detail ? ` ${detail}` : ""}`;

export const describeStep = ({ node, title }: Step): string => (node ? `${node}: ${title}` : title);

/** The steps that no other follows. */
export function lastOf(steps: readonly Step[]): Gate {
  const followed = new Set(steps.flatMap(({ after }) => after));
  return steps.map(({ id }) => id).filter((id) => !followed.has(id));
}

/** The step with this id, and all the steps that it depends on. */
export function upTo(steps: readonly Step[], id: string): Step[] {
  const needed = new Set([id]);
  for (const step of steps.toReversed())
    for (const earlier of needed.has(step.id) ? step.after : []) needed.add(earlier);
  return steps.filter((step) => needed.has(step.id));
}

interface StepOptions extends Partial<Pick<Step, "detail" | "title" | "node">> {
  readonly after?: readonly Gate[];
  /** Leaves the step out. Steps that would wait for it wait for its `after` instead. */
  readonly unless?: boolean;
}

type Named = { readonly name: string };

/** Collects steps. A step can only follow earlier ones, so the graph has no cycle. */
export class Graph {
  readonly steps: Step[] = [];

  /** Adds a cluster-wide step. `options.node` only lists it among that node's steps. */
  cluster(type: ClusterStepType, options: StepOptions = {}): Gate {
    return this.add(type, options);
  }

  node(type: NodeStepType, { name }: Named, options: StepOptions = {}): Gate {
    return this.add(type, { ...options, node: name });
  }

  /** One step after another. `false` leaves one out. */
  series(node: Named, types: readonly (NodeStepType | false)[], after: Gate = []): Gate {
    return types.reduce((gate, type) => (type ? this.node(type, node, { after: [gate] }) : gate), after);
  }

  private add(type: Step["type"], { after = [], unless, ...about }: StepOptions): Gate {
    const earlier = [...new Set(after.flat())];
    if (unless) return earlier;
    const { label, holds }: StepType = STEPS[type];
    const id = stepId({ type, ...about });
    this.steps.push({ id, type, title: label, ...about, after: earlier, ...(holds && { holds }) });
    return [id];
  }
}

/** The steps that `build` adds. */
export function stepsOf(build: (graph: Graph) => unknown): Step[] {
  const graph = new Graph();
  build(graph);
  return graph.steps;
}
