// Asks the user to confirm what a request would destroy or interrupt.
import { problemOf, refusal } from "@quorate/sdk/internal";
import { describeImpact, describePlan, type Plan } from "../render/plan.ts";
import { agreeTo, canAsk, tell } from "../render/terminal.ts";

/** The fields that are added to a request once its plan is confirmed. */
export interface Confirmation {
  readonly confirm?: string;
  readonly digest?: string;
  readonly only?: string[];
}

interface ConfirmOptions {
  readonly yes: boolean;
  /** The command named no cluster, so --yes is not enough to destroy a node. */
  readonly implied: boolean;
  readonly repairs: boolean;
}

/** The prompt repeats the first loss, since the plan's steps may have scrolled the list off the screen. */
function questionOf({ losses, loss }: Plan): string {
  const [first = ""] = losses;
  return canAsk() ? `${first}${losses.length > 1 ? ", and more that is listed above" : ""}` : (loss ?? "");
}

/** Throws a refusal if the plan loses something and the user does not confirm it. */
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
  // `digest` and `only` tie the confirmation to this plan, so that a node that fails later is not replaced unasked.
  return { ...(loses && { confirm, digest }), ...(repairs && { only: removes }) };
}

/** Confirms a request that has no plan. It is tried unconfirmed first, so that a refusal comes before any prompt. */
export function confirming<Reply>(
  send: (confirm?: string) => Promise<Reply>,
  idToConfirm: () => Promise<string | undefined>,
  yes: boolean,
): Promise<Reply> {
  return send().catch(async (refused: unknown) => {
    const { code, message } = problemOf(refused);
    const id = code === "needs-confirmation" && (await idToConfirm());
    if (!id) throw refused;
    if (!yes) await agreeTo(message);
    return send(id);
  });
}
