// An action is the code that carries out one type of step.
import type { Call } from "@quorate/sdk/internal";
import type { ClusterNode } from "../cluster/record-access.ts";
import type { Step } from "../plan/graph.ts";
import type { ClusterStepType, NodeStepType } from "../plan/steps.ts";
import type { Session } from "./session.ts";

export interface StepCall extends Call {
  readonly step: Step;
  /** Adds a warning to the operation's events. */
  warn(message: string): void;
}

export type ClusterAction = (session: Session, call: StepCall) => Promise<void>;
export type NodeAction = (session: Session, node: ClusterNode, call: StepCall) => Promise<void>;

/** The actions that one folder implements, by step type. */
export type ActionTable = Partial<Record<ClusterStepType, ClusterAction> & Record<NodeStepType, NodeAction>>;

/** Makes an action of a function that needs only the node's name. */
export const byName =
  (action: (session: Session, name: string, call: StepCall) => Promise<void>): NodeAction =>
  (session, { name }, call) =>
    action(session, name, call);
