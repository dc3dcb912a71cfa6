import { Flags } from "@oclif/core";
import { dryRunFlag, nameArg, operationFlags } from "../../flags.ts";
import { PlannedCommand } from "../../operation/planned.ts";

export class CertsRotateCa extends PlannedCommand {
  static override summary = "Replace the cluster, etcd and front-proxy CAs: trust both, reissue, and drop the old.";
  static override description =
    "The new ones are those that `certificates` names in the cluster file, or else are made. Workloads are restarted, and every earlier kubeconfig stops working.";
  static override examples = [
    "quorate certs rotate-ca demo",
    {
      description: "Rest while old and new kubeconfigs both work, and hand out the new:",
      command: "quorate certs rotate-ca prod --until trust",
    },
  ];
  static override args = { name: nameArg };
  static override flags = {
    until: Flags.option({
      summary: "Rest after this stage. Without the flag, the command then goes on.",
      options: ["trust", "reissue"] as const,
    })(),
    ...dryRunFlag,
    ...operationFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(CertsRotateCa);
    await this.runPlanned("rotate", args.name, { name: args.name, until: flags.until }, flags);
  }
}
