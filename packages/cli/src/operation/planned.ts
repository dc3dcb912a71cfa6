import { type Method, type Operation, ProblemError, problemOf, type RequestOf } from "@quorate/sdk/internal";
import { describePlan, type Plan } from "../render/plan.ts";
import { tell } from "../render/terminal.ts";
import { ANSWER_WITHIN_MS, type FollowOptions, OperationCommand } from "./command.ts";
import { type Confirmation, confirmPlan } from "./confirm.ts";

/** These are sent without a preview. Their plan is fetched only if the daemon asks for confirmation. */
const DIRECT = ["apply", "scale", "stop", "restart", "drill"] as const;
type KindOf<M> = M extends `${infer Kind}.plan` ? (Kind extends "cluster" ? "apply" : Kind) : never;
type Kind = KindOf<Method>;

/** Limits the prompts when the plan keeps changing. */
const MOST_PLANS = 5;

interface PlanOptions extends FollowOptions {
  readonly "dry-run"?: boolean;
  readonly "no-snapshot"?: boolean;
  readonly yes?: boolean;
  /** The only plan that is agreed to. */
  readonly digest?: string;
  readonly timeout?: number;
  /** Throws if the plan would do more than this command is meant to. */
  checkPlan?(plan: Plan): void;
}

const NEEDS_CONFIRMATION = ["needs-confirmation", "plan-changed"];

/** A command whose operation has a plan. `--dry-run` prints the plan, and one that loses something must be confirmed. */
export abstract class PlannedCommand extends OperationCommand {
  protected async runPlanned<K extends Kind>(
    kind: K,
    name: string,
    request: RequestOf<`cluster.${K}`>,
    options: PlanOptions,
  ): Promise<void> {
    const credentials = await this.credentials(name);
    // Every kind has the same confirmation fields and replies, so one kind's types stand for all.
    const verb = kind as "repair";
    const fields = { ...request, ...(options["no-snapshot"] && { snapshot: false }) } as RequestOf<"cluster.repair">;
    const explained = options.draft?.rethrow;
    const fetchPlan = async (): Promise<Plan> => {
      const method = kind === "apply" ? "cluster.plan" : (`${verb}.plan` as const);
      const plan = await credentials.using(() =>
        this.request(method as "repair.plan", fields, ANSWER_WITHIN_MS).catch(explained),
      );
      options.checkPlan?.(plan);
      return plan;
    };
    if (options["dry-run"]) return fetchPlan().then((plan) => this.print(plan, describePlan(plan)));

    const asking = { yes: options.yes ?? false, implied: this.implied, repairs: kind === "repair" };
    const review = async (): Promise<Confirmation> => confirmPlan(await fetchPlan(), asking);
    let confirmation = DIRECT.some((each) => each === kind) && !options.checkPlan ? {} : await review();
    const { digest } = options;
    if (digest !== undefined) confirmation = { confirm: (await this.summaryOf(name))?.id, digest };
    const start = async (): Promise<{ operation: Operation }> => {
      for (let plans = 1; ; plans++) {
        try {
          const agreed = { ...fields, ...confirmation, timeoutMs: options.timeout };
          return await this.request(`cluster.${verb}`, agreed, ANSWER_WITHIN_MS).catch(explained);
        } catch (error) {
          if (!NEEDS_CONFIRMATION.includes(problemOf(error).code) || plans === MOST_PLANS || digest) throw error;
          if (confirmation.confirm) tell("\nThe plan has changed since it was shown.\n");
          confirmation = await review();
        }
      }
    };

    let ended = await this.follow(name, start, options);
    // Restarting a node's services did not help, so the next plan offers to replace it.
    if (ended?.error?.code === "still-broken") {
      tell(`${ended.error.message}\n`);
      confirmation = await review().catch((error: unknown) => {
        throw new ProblemError({ ...problemOf(error), refused: false });
      });
      ended = await this.follow(name, start, options);
    }
    if (ended) await this.conclude(ended, options);
  }
}
