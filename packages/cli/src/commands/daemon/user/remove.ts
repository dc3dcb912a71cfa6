import { QuorateCommand } from "../../../command.ts";
import { requiredArg } from "../../../flags.ts";

export class UserRemove extends QuorateCommand {
  static override summary = "Remove a user of the bus, and end its connections.";
  static override examples = ["quorate daemon user remove dashboard"];
  static override args = { name: requiredArg("The user's name.") };

  async run(): Promise<void> {
    const { args } = await this.parse(UserRemove);
    const reply = await this.request("user.remove", args);
    const rest = reply.enforced
      ? ""
      : " It can connect until you also remove it from the NATS cluster's own configuration.";
    this.print(reply, reply.removed ? `${args.name} is removed.${rest}` : `There is no user named ${args.name}.`);
  }
}
