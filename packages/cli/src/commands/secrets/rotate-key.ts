import { nameArg, plannedFlags } from "../../flags.ts";
import { PlannedCommand } from "../../operation/planned.ts";

export class SecretsRotateKey extends PlannedCommand {
  static override summary = "Replace the key that encrypts Secrets in etcd, and rewrite every Secret.";
  static override description =
    "The servers restart one at a time, in three stages. Earlier snapshots have the earlier key, and still restore.";
  static override examples = ["quorate secrets rotate-key demo"];
  static override args = { name: nameArg };
  static override flags = plannedFlags;

  async run(): Promise<void> {
    const { args, flags } = await this.parse(SecretsRotateKey);
    await this.runPlanned("rekey", args.name, args, flags);
  }
}
