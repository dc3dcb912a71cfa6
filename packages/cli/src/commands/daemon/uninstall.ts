import { QuorateCommand } from "../../command.ts";
import { assertLocal } from "../../daemon/remote.ts";
import { uninstallService } from "../../daemon/service/install.ts";

export class DaemonUninstall extends QuorateCommand {
  static override summary = "Remove the daemon's service. Its state stays, and a daemon that is running goes on.";
  static override examples = ["quorate daemon uninstall"];

  async run(): Promise<void> {
    await this.parse(DaemonUninstall);
    assertLocal("`quorate daemon uninstall`");
    const file = await uninstallService(this.home);
    this.print(
      { installed: false, removed: file ?? null },
      file ? `${file} is removed, so the daemon no longer starts by itself.` : `${this.home} has no service.`,
    );
  }
}
