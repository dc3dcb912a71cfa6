import { QuorateCommand } from "../../command.ts";
import { findDaemon, stopDaemon } from "../../daemon/connect.ts";
import { plural } from "../../render/terminal.ts";

export class DaemonStop extends QuorateCommand {
  static override summary = "Stop the daemon. Clusters keep running, and operations resume at its next start.";
  static override examples = ["quorate daemon stop"];

  async run(): Promise<void> {
    await this.parse(DaemonStop);
    const daemon = await findDaemon(this.home);
    if (!daemon) return this.print({ running: false, stopped: false }, "The daemon is not running.");
    await stopDaemon(daemon, this.home, false);
    const paused = daemon.status.runningOperations;
    this.print(
      { running: false, stopped: true },
      `The daemon has stopped.${paused > 0 ? ` ${plural(paused, "operation")} will resume at its next start.` : ""}`,
    );
  }
}
