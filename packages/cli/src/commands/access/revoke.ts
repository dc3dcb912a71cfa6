import { QuorateCommand } from "../../command.ts";
import { requiredArg, requiredNameArg } from "../../flags.ts";

export class AccessRevoke extends QuorateCommand {
  static override summary = "End a person's access to a cluster at once. Their kubeconfigs never work again.";
  static override examples = ["quorate access revoke prod alice"];
  static override args = { name: requiredNameArg, user: requiredArg("The name that `access list` shows.") };

  async run(): Promise<void> {
    const { args } = await this.parse(AccessRevoke);
    const reply = await (await this.credentials(args.name)).using(() => this.request("access.revoke", args));
    this.print(reply, `${args.user}'s access to ${args.name} is revoked.`);
  }
}
