// Showing a plan, and getting the user's word on what it loses.
import { refusal } from "@quorate/sdk/internal";
import { describeImpact, describePlan, type Plan } from "../render/plan.ts";
import { agreeTo, canAsk, tell } from "../render/terminal.ts";

/** What a request gains once its plan is agreed to. */
export interface Confirmation {
  readonly confirm?: string;
  readonly digest?: string;
  readonly only?: string[];
}

export interface ConfirmOptions {
  readonly yes: boolean;
  /** The command named no cluster, and so --yes does not reach as far as destroying a node. */
  readonly implied: boolean;
  readonly repairs: boolean;
}

/** The plan's steps may have pushed its losses off the screen. */
function questionOf({ losses, loss }: Plan): string {
  const [first = ""] = losses;
  return canAsk() ? `${first}${losses.length > 1 ? ", and more that is listed above" : ""}` : (loss ?? "");
}

/** Throws a refusal unless the user agrees, or there is nothing to agree to. */
export async function confirmPlan(plan: Plan, { yes, implied, repairs }: ConfirmOptions): Promise<Confirmation> {
  const { cluster, clusterId: confirm, digest, losses, removes } = plan;
  const loses = losses.length > 0;
  if (yes && implied && loses && removes.length > 0)
    throw refusal(
      "usage",
      `This would destroy ${removes.join(", ")}, and --yes is not enough for that without the cluster's name`,
      `Run it again with the name ${cluster}.`,
    );
  const shown = loses && !yes ? `${describePlan(plan)}\n` : describeImpact(plan);
  if (shown) tell(shown);
  if (yes && !implied) return { confirm };
  if (loses && !yes) await agreeTo(questionOf(plan));
  // What breaks after the user has agreed is not covered by that.
  return { ...(loses && { confirm, digest }), ...(repairs && { only: removes }) };
}
