import { QuorateCommand } from "../../../command.ts";
import { fittedTable } from "../../../render/table.ts";
import { tell } from "../../../render/terminal.ts";

export class UserList extends QuorateCommand {
  static override summary = "List the users that were added to the bus.";
  static override examples = ["quorate daemon user list"];

  async run(): Promise<void> {
    await this.parse(UserList);
    const reply = await this.request("user.list", {});
    const rows = reply.users.map(({ name, role, driver, createdAt }) => [name, role, driver ?? "-", createdAt]);
    if (rows.length === 0 && !this.json) tell("There are no users. Try: quorate daemon user add NAME --role viewer");
    this.print(reply, rows.length === 0 ? "" : fittedTable([["USER", "ROLE", "DRIVER", "ADDED"], ...rows]));
  }
}
