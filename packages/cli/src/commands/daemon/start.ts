import { QuorateCommand } from "../../command.ts";
import { assertLocal } from "../../daemon/remote.ts";

export class DaemonStart extends QuorateCommand {
  static override summary = "Start the daemon in the background, unless it is running.";
  static override examples = ["quorate daemon start"];

  async run(): Promise<void> {
    await this.parse(DaemonStart);
    assertLocal("`quorate daemon start`");
    const status = await this.request("daemon.status", {});
    this.print({ running: true, ...status }, `The daemon is running, with pid ${status.pid}.`);
  }
}
