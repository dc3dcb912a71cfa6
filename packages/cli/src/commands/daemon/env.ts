import { failure, readBusAddress, variablesOf } from "@quorate/sdk/internal";
import { QuorateCommand } from "../../command.ts";
import { remoteBus } from "../../daemon/remote.ts";
import { shellExports } from "../../render/terminal.ts";

export class DaemonEnv extends QuorateCommand {
  static override summary = "Print the bus's address and credentials as shell exports, for NATS clients.";
  static override examples = [`eval "$(quorate daemon env)" && nats request quorate.v1.cluster.list '{}'`];

  async run(): Promise<void> {
    await this.parse(DaemonEnv);
    await this.daemon();
    const address = remoteBus() ?? (await readBusAddress(this.home));
    if (!address) throw failure("daemon-unreachable", `The bus's address is missing from ${this.home}`);
    const variables = variablesOf(address);
    this.print(variables, shellExports(variables));
  }
}
