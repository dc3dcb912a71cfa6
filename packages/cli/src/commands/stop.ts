import { nameArg, plannedFlags } from "../flags.ts";
import { PlannedCommand } from "../operation/planned.ts";

export class Stop extends PlannedCommand {
  static override summary = "Stop a cluster, and keep its data.";
  static override description =
    "Containers and VMs are turned off. On your own hosts it stops only Kubernetes, and asks first. The cluster stays stopped until `quorate start`.";
  static override examples = ["quorate stop demo"];
  static override args = { name: nameArg };
  static override flags = plannedFlags;

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Stop);
    await this.runPlanned("stop", args.name, args, flags);
  }
}
