import { failure, readBusAddress } from "@quorate/sdk/internal";
import { QuorateCommand } from "../../command.ts";

export class DaemonEnv extends QuorateCommand {
  static override summary = "Print the bus's address and credentials as shell exports, for NATS clients.";
  static override examples = [`eval "$(quorate daemon env)" && nats request quorate.v1.cluster.list '{}'`];

  async run(): Promise<void> {
    await this.parse(DaemonEnv);
    await this.daemon();
    const address = await readBusAddress(this.home);
    if (!address) throw failure("daemon-unreachable", `${this.home} has lost the bus's address`);
    const variables = { NATS_URL: address.url, NATS_USER: address.user, NATS_PASSWORD: address.password };
    // Each is a URL, a word or hex digits, and so needs no quotes.
    this.print(
      variables,
      Object.entries(variables)
        .map(([name, value]) => `export ${name}=${value}`)
        .join("\n"),
    );
  }
}
