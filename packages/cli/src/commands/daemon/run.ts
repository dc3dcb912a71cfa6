import { refusal } from "@quorate/sdk/internal";
import { QuorateCommand } from "../../command.ts";
import { findDaemon } from "../../daemon/connect.ts";
import { prepareHome } from "../../daemon/home.ts";
import { DAEMON_ENTRY } from "../../daemon/process.ts";
import { assertLocal } from "../../daemon/remote.ts";

export class DaemonRun extends QuorateCommand {
  static override summary =
    "Run the daemon in the foreground, as for a service manager. It logs JSON lines to standard output.";
  static override examples = ["quorate daemon run"];

  async run(): Promise<void> {
    await this.parse(DaemonRun);
    assertLocal("`quorate daemon run`");
    const other = await findDaemon(this.home);
    await other?.client.close();
    if (other)
      throw refusal(
        "daemon-running",
        `A daemon is running in ${this.home}, with pid ${other.status.pid}`,
        "Stop it with `quorate daemon stop`.",
      );
    await prepareHome(this.home);
    // This process becomes the daemon, so that signals and the pid are the daemon's own.
    process.argv.splice(2, process.argv.length, this.home, "foreground");
    await import(DAEMON_ENTRY.href);
  }

  /** Skips the base class's forced exit, since the daemon keeps this process running. */
  protected override async finally(): Promise<void> {}
}
