import { nodesIn } from "../cluster/record-access.ts";
import { CLUSTER_STEPS } from "../plan/steps.ts";
import type { ActionTable, ClusterAction, NodeAction, StepCall } from "../session/action.ts";
import type { Session } from "../session/session.ts";
import type { Pace } from "./pace.ts";

/** Runs a step with the action that is bound to its type. */
export class Actions {
  private readonly byType: Readonly<Record<string, ClusterAction | NodeAction>>;

  constructor(
    tables: readonly ActionTable[],
    private readonly pace: Pace,
  ) {
    this.byType = Object.assign({}, ...tables);
  }

  perform(session: Session, call: StepCall): Promise<void> {
    return this.pace.run(session.record.name, () => this.act(session, call), call.signal);
  }

  private act(session: Session, call: StepCall): Promise<void> {
    const { type, node: name } = call.step;
    if (name === undefined || type in CLUSTER_STEPS) return (this.byType[type] as ClusterAction)(session, call);
    const node = nodesIn(session.record).find((each) => each.name === name);
    if (!node) throw new Error(`${session.record.name} has no node ${name}`);
    return (this.byType[type] as NodeAction)(session, node, call);
  }
}
