import { refusal } from "@quorate/sdk/internal";
import { countFlags, nameArg, noSnapshotFlag, plannedFlags } from "../flags.ts";
import { PlannedCommand } from "../operation/planned.ts";

export class Scale extends PlannedCommand {
  static override summary = "Change the number of servers or agents. The last nodes are removed first.";
  static override examples = [
    { description: "Make a single server highly available:", command: "quorate scale demo --servers 3" },
    { description: "Have two agents in all:", command: "quorate scale demo --agents 2" },
    { description: "See what shrinking would take:", command: "quorate scale demo --servers 1 --dry-run" },
  ];
  static override args = { name: nameArg };
  static override flags = { ...countFlags, ...noSnapshotFlag, ...plannedFlags };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Scale);
    const { servers, agents, "allow-even": allowEven } = flags;
    if (servers === undefined && agents === undefined)
      throw refusal("usage", "Give --servers, --agents or both", `For example: quorate scale ${args.name} --servers 3`);
    await this.runPlanned("scale", args.name, { name: args.name, servers, agents, allowEven }, flags);
  }
}
