import { QuorateCommand } from "../../command.ts";
import { nameArg } from "../../flags.ts";
import { describeGrants } from "../../render/access.ts";
import { tell } from "../../render/terminal.ts";

export class AccessList extends QuorateCommand {
  static override summary = "List who has been granted access to a cluster, with what role and until when.";
  static override examples = ["quorate access list prod"];
  static override args = { name: nameArg };

  async run(): Promise<void> {
    const { args } = await this.parse(AccessList);
    const reply = await (await this.credentials(args.name)).using(() => this.request("access.list", args));
    if (reply.grants.length > 0) return this.print(reply, describeGrants(reply.grants));
    if (!this.json) tell(`Nobody has a grant. Try: quorate access grant ${args.name} USER --role view`);
    this.print(reply, "");
  }
}
