import { nameArg, plannedFlags } from "../flags.ts";
import { PlannedCommand } from "../operation/planned.ts";

export class Secure extends PlannedCommand {
  static override summary = "Give an older or adopted cluster the safe defaults that a new one has.";
  static override description =
    "Those are encrypted Secrets, an audit log, verified kubelets, the CIS benchmark's settings, and renewal of its certificates. The nodes restart one at a time. Your own settings are kept.";
  static override examples = ["quorate secure prod --dry-run", "quorate secure prod"];
  static override args = { name: nameArg };
  static override flags = plannedFlags;

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Secure);
    await this.runPlanned("secure", args.name, args, flags);
  }
}
