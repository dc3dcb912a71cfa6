import { nameArg, plannedFlags } from "../../flags.ts";
import { PlannedCommand } from "../../operation/planned.ts";

export class CertsRenew extends PlannedCommand {
  static override summary = "Give every node new certificates, and your kubeconfig too.";
  static override description =
    "The nodes restart one at a time. It works while the Kubernetes API is down, so it also brings back a cluster whose certificates have expired.";
  static override examples = ["quorate certs renew demo"];
  static override args = { name: nameArg };
  static override flags = plannedFlags;

  async run(): Promise<void> {
    const { args, flags } = await this.parse(CertsRenew);
    await this.runPlanned("renew", args.name, args, flags);
  }
}
