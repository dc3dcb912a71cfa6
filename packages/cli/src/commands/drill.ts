import { nameArg, plannedFlags } from "../flags.ts";
import { PlannedCommand } from "../operation/planned.ts";

export class Drill extends PlannedCommand {
  static override summary = "Prove failover: cut off each server in turn, under a stream of writes.";
  static override description =
    "It asks first, since the pods on each server are killed. It exits with 1 if writes stop or are lost, and with 2 if the cluster is not healthy to begin with. Ctrl-C cancels it. The server is brought back however the drill ends.";
  static override examples = ["quorate drill demo", "quorate drill demo --yes --json"];
  static override args = { name: nameArg };
  static override flags = plannedFlags;

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Drill);
    await this.runPlanned("drill", args.name, args, { ...flags, cancels: true });
  }
}
