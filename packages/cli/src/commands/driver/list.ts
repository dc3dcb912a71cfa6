import { QuorateCommand } from "../../command.ts";
import { printable, table } from "../../render/terminal.ts";

export class DriverList extends QuorateCommand {
  static override summary = "List the daemon's drivers, and say which of them answer.";
  static override examples = ["quorate driver list"];

  async run(): Promise<void> {
    await this.parse(DriverList);
    const reply = await this.request("driver.list", {});
    const rows = reply.drivers.map(({ name, kind, state, source }) => [
      name,
      kind,
      state,
      source === null ? "-" : kind === "remote" ? `user ${source}` : source,
    ]);
    const problems = reply.drivers.flatMap(({ problem }) => (problem ? [`Problem: ${problem.message}`] : []));
    this.print(reply, printable([table([["DRIVER", "KIND", "STATE", "FROM"], ...rows]), "", ...problems].join("\n")));
  }
}
