import { refusal } from "@quorate/sdk/internal";
import { countFlags, dryRunFlag, nameArg, operationFlags } from "../flags.ts";
import { OperationCommand } from "../operation/command.ts";
import { describePlan } from "../render/status.ts";

export class Scale extends OperationCommand {
  static override summary = "Change the number of servers or agents. The last ones leave first.";
  static override examples = [
    { description: "Make a single server highly available:", command: "quorate scale demo --servers 3" },
    { description: "Have two agents in all:", command: "quorate scale demo --agents 2" },
    { description: "See what shrinking would take:", command: "quorate scale demo --servers 1 --dry-run" },
  ];
  static override args = { name: nameArg };
  static override flags = { ...countFlags, ...dryRunFlag, ...operationFlags };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Scale);
    const { servers, agents, "allow-even": allowEven, timeout: timeoutMs } = flags;
    if (servers === undefined && agents === undefined)
      throw refusal("usage", "Give --servers, --agents or both", `For example: quorate scale ${args.name} --servers 3`);
    const client = await this.daemon();
    const request = { name: args.name, servers, agents, allowEven };
    const plan = () => client.request("scale.plan", request);
    if (flags["dry-run"])
      return (await this.credentials(args.name)).using(plan).then((reply) => this.print(reply, describePlan(reply)));

    const scale = (confirm?: string) => client.request("cluster.scale", { ...request, confirm, timeoutMs });
    const confirmed = () => this.confirming(args.name, scale, flags.yes, async () => describePlan(await plan()));
    await this.perform(args.name, async () => (await confirmed()).operation, flags);
  }
}
