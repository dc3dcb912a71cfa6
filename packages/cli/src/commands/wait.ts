import { mergeFlags, nameArg, timeoutFlag } from "../flags.ts";
import { OperationCommand } from "../operation/command.ts";

export class Wait extends OperationCommand {
  static override summary =
    "Wait for a cluster's running operation, and exit with its result, or with the last one's if none is running.";
  static override examples = ["quorate wait demo", "quorate wait demo --timeout 5m --json"];
  static override args = { name: nameArg };
  static override flags = {
    timeout: timeoutFlag({ summary: "Stop waiting after this long. The operation keeps running." }),
    ...mergeFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Wait);
    await this.perform(args.name, () => this.request("operation.get", args), { ...flags, watchMs: flags.timeout });
  }
}
