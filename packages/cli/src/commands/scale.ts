import { refusal } from "@quorate/sdk";
import { countFlags, nameArg, operationFlags } from "../flags.ts";
import { OperationCommand } from "../operation/command.ts";

export class Scale extends OperationCommand {
  static override summary = "Add servers or agents to a cluster.";
  static override examples = [
    { description: "Make a single server highly available:", command: "quorate scale demo --servers 3" },
    { description: "Have two agents in all:", command: "quorate scale demo --agents 2" },
  ];
  static override args = { name: nameArg };
  static override flags = { ...countFlags, ...operationFlags };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Scale);
    const { servers, agents, "allow-even": allowEven, timeout: timeoutMs } = flags;
    if (servers === undefined && agents === undefined)
      throw refusal("usage", "Give --servers, --agents or both", `For example: quorate scale ${args.name} --servers 3`);
    const { operation } = await (await this.daemon()).request("cluster.scale", {
      name: args.name,
      servers,
      agents,
      allowEven,
      timeoutMs,
    });
    await this.follow(operation, flags);
  }
}
