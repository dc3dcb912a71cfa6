import { EXIT, QuorateCommand } from "../../command.ts";
import { findDaemon } from "../../daemon/connect.ts";
import { table } from "../../render/terminal.ts";

export class DaemonStatus extends QuorateCommand {
  static override summary = "Say whether the daemon is running, and exit 1 if it is not.";
  static override examples = ["quorate daemon status", "quorate daemon status --json | jq .pid"];

  async run(): Promise<void> {
    await this.parse(DaemonStatus);
    const daemon = await findDaemon(this.home);
    if (!daemon) {
      process.exitCode = EXIT.failed;
      return this.print({ running: false, pid: null, home: this.home }, "The daemon is not running.");
    }
    await daemon.client.close();
    const { pid, version, runtime, home, startedAt, runningOperations, nats } = daemon.status;
    const rows = [
      ["Running", `since ${startedAt}, with pid ${pid}`],
      ["Version", `${version}, on ${runtime}`],
      ["Home", home],
      ["Bus", `${nats.url}, nats-server ${nats.version}`],
      ["Operations", String(runningOperations)],
    ];
    this.print({ running: true, ...daemon.status }, table(rows));
  }
}
