import { QuorateCommand } from "../../command.ts";
import { assertLocal } from "../../daemon/remote.ts";
import { installService } from "../../daemon/service/install.ts";
import { joined } from "../../render/terminal.ts";

export class DaemonInstall extends QuorateCommand {
  static override summary = "Make the daemon a service that starts at boot, under systemd or launchd.";
  static override description =
    "Run it as the user whose daemon it is, without sudo. It takes over from a daemon that is running, whose operations carry on.";
  static override examples = ["quorate daemon install"];

  async run(): Promise<void> {
    await this.parse(DaemonInstall);
    assertLocal("`quorate daemon install`");
    const { service, status } = await installService(this.home);
    const { SUDO_USER: other } = process.env;
    this.print(
      { installed: true, file: service.file, ...status },
      joined(
        "\n",
        `The daemon of ${this.home} is running, with pid ${status.pid}, and ${service.file} starts it ${service.starts}.`,
        other &&
          `It has none of the clusters that ${other} made without sudo. For those, run this command without sudo.`,
      ),
    );
  }
}
