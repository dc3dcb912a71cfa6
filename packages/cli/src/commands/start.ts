import { nameArg, operationFlags } from "../flags.ts";
import { OperationCommand } from "../operation/command.ts";

export class Start extends OperationCommand {
  static override summary = "Start a cluster's stopped nodes, and wait until it is Ready.";
  static override description = "It changes nothing on the nodes that are running.";
  static override examples = ["quorate start demo"];
  static override args = { name: nameArg };
  static override flags = operationFlags;

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Start);
    const request = { ...args, timeoutMs: flags.timeout };
    await this.perform(args.name, () => this.request("cluster.start", request), flags);
  }
}
