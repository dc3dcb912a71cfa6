import { nameArg, plannedFlags } from "../flags.ts";
import { PlannedCommand } from "../operation/planned.ts";

export class Restart extends PlannedCommand {
  static override summary = "Restart the nodes, one at a time, with etcd's leader as the last server.";
  static override description =
    "A server goes down only while the others keep quorum. Each node is drained first. On your own hosts, only Kubernetes is restarted.";
  static override examples = [
    "quorate restart demo",
    { description: "With one server, which means an outage:", command: "quorate restart demo --yes" },
  ];
  static override args = { name: nameArg };
  static override flags = plannedFlags;

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Restart);
    await this.runPlanned("restart", args.name, args, flags);
  }
}
