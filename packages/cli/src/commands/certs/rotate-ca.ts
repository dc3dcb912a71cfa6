import { Flags } from "@oclif/core";
import { nameArg, plannedFlags } from "../../flags.ts";
import { PlannedCommand } from "../../operation/planned.ts";

export class CertsRotateCa extends PlannedCommand {
  static override summary = "Replace the three CAs, the service account key and the Secrets' key, in three stages.";
  static override description =
    "The new CAs are generated, unless `certificates` in the cluster file names your own. Workloads are restarted, and every earlier kubeconfig and token stops working.";
  static override examples = [
    "quorate certs rotate-ca demo",
    {
      description: "Pause while old and new kubeconfigs both work, to hand out the new one:",
      command: "quorate certs rotate-ca prod --until trust",
    },
  ];
  static override args = { name: nameArg };
  static override flags = {
    until: Flags.option({
      summary: "Pause after this stage. Run the command again without this flag to finish.",
      options: ["trust", "reissue"] as const,
    })(),
    ...plannedFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(CertsRotateCa);
    await this.runPlanned("rotate", args.name, { name: args.name, until: flags.until }, flags);
  }
}
