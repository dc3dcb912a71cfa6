import type { Operation } from "@quorate/sdk/internal";
import { QuorateCommand } from "../command.ts";
import { nameArg } from "../flags.ts";
import { addsMachines, retryOf } from "../operation/outcome.ts";
import { nounOf } from "../render/lines.ts";

function nextSteps(operation: Operation): string {
  const { kind, cluster } = operation;
  const retry = `\`${retryOf(operation)}\``;
  if (kind === "delete") return `Finish it with ${retry}.`;
  if (kind === "drill" || kind === "restart")
    return `See \`quorate status ${cluster}\`, or run it again with ${retry}.`;
  if (kind === "scale" || kind === "apply")
    return `Nodes whose removal had not begun are kept. Run ${retry} to finish the other changes.`;
  return `Resume it with ${retry}${addsMachines(operation) ? `, or remove the cluster with \`quorate delete ${cluster}\`` : ""}.`;
}

export class Cancel extends QuorateCommand {
  static override summary =
    "Stop a cluster's running operation at a safe point. What it has created is kept, and so are nodes whose removal has not begun.";
  static override examples = ["quorate cancel demo"];
  static override args = { name: nameArg };

  async run(): Promise<void> {
    const { args } = await this.parse(Cancel);
    const { operation: found } = await this.request("operation.get", args);
    const { operation } = await this.request("operation.cancel", { id: found.id });
    const { name } = args;
    if (found.state !== "running" || operation.state !== "cancelled")
      return this.print({ operation }, `${name} has no operation running.`);
    this.print(
      { operation },
      `The ${nounOf(operation.kind)} of ${name} is cancelled. ${(await this.summaryOf(name)) ? nextSteps(operation) : "It had not created anything."}`,
    );
  }
}
