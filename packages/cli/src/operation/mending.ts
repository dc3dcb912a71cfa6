import { MOST_PATIENCE, type RequestOf, type Spec } from "@quorate/sdk/internal";
import { Draft } from "../file/draft.ts";
import { describePlan } from "../render/status.ts";
import { agreeTo, printable, tell } from "../render/terminal.ts";
import { type Following, OperationCommand } from "./command.ts";

/** The daemon has its own deadline, which grows with the cluster's patience. */
const ANSWER_WITHIN_MS = MOST_PATIENCE * 5 * 60_000;

interface Terms extends Following {
  readonly "dry-run"?: boolean;
  readonly yes?: boolean;
  readonly timeout?: number;
}

/** A command that shows what it has found before it does anything. */
export abstract class MendingCommand extends OperationCommand {
  protected async specIn(path: string | undefined, name: string): Promise<Spec | undefined> {
    if (path === undefined) return undefined;
    const { readClusterFile } = await import("../file/read.ts");
    return new Draft(await readClusterFile(path), { name }).check("any");
  }

  protected async mend<Kind extends "repair" | "recover" | "restore" | "upgrade" | "renew" | "rotate" | "adopt">(
    kind: Kind,
    request: RequestOf<`cluster.${Kind}`>,
    terms: Terms,
  ): Promise<void> {
    const client = await this.daemon();
    const credentials = await this.credentials(request.name);
    // They all have the same replies.
    const [verb, fields] = [kind as "repair", request as RequestOf<"cluster.repair">];
    const plan = await credentials.using(() => client.request(`${verb}.plan`, fields, ANSWER_WITHIN_MS));
    const [findings, loss] = [plan.findings.join("\n"), plan.loss && `${plan.loss}.`];
    const shown = (...parts: (string | null)[]): string => printable(parts.filter(Boolean).join("\n\n"));
    if (terms["dry-run"]) return this.print(plan, shown(findings, describePlan(plan), loss));

    if (plan.loss && !terms.yes) {
      tell(shown(findings, describePlan(plan)));
      await agreeTo(plan.loss);
    } else if (findings || loss) tell(shown(findings, loss));
    // What breaks after the user has agreed is not covered by that.
    const agreed = plan.loss ? { confirm: plan.clusterId, ...(kind === "repair" && { only: plan.removes }) } : {};
    const start = async () =>
      (await client.request(`cluster.${verb}`, { ...fields, ...agreed, timeoutMs: terms.timeout }, ANSWER_WITHIN_MS))
        .operation;
    await this.perform(request.name, start, terms);
  }
}
