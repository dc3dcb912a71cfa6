import { nameArg } from "../flags.ts";
import { OperationCommand } from "../operation/command.ts";

export class Cancel extends OperationCommand {
  static override summary = "Stop a cluster's running operation at a safe point. What it has made is kept.";
  static override examples = ["quorate cancel demo"];
  static override args = { name: nameArg };

  async run(): Promise<void> {
    const { args } = await this.parse(Cancel);
    const client = await this.daemon();
    const { operation: found } = await client.request("operation.get", args);
    const { operation } = await client.request("operation.cancel", { id: found.id });
    const { name } = args;
    if (found.state !== "running" || operation.state !== "cancelled")
      return this.print({ operation }, `${name} has no operation running.`);
    const ways =
      operation.kind === "delete"
        ? `Finish it with \`quorate delete ${name}\`.`
        : `Carry on with \`quorate apply ${name}\`, or remove it with \`quorate delete ${name}\`.`;
    this.print(
      { operation },
      `The ${operation.kind} of ${name} is cancelled. ${(await this.summaryOf(name)) ? ways : "It had made nothing."}`,
    );
  }
}
