import { MOST_PATIENCE } from "@quorate/sdk/internal";
import { QuorateCommand } from "../command.ts";
import { nameArg } from "../flags.ts";
import { describeStatus } from "../render/status.ts";

export class Status extends QuorateCommand {
  static override summary = "Look at a cluster's machines, etcd, API servers, Nodes and DNS.";
  static override examples = ["quorate status demo", "quorate status demo --json | jq .faultTolerance"];
  static override args = { name: nameArg };

  async run(): Promise<void> {
    const { args } = await this.parse(Status);
    const [client, credentials] = [await this.daemon(), await this.credentials(args.name)];
    await credentials.send();
    // The daemon has its own deadline, which grows with the cluster's patience.
    const look = () => client.request("cluster.status", args, MOST_PATIENCE * 60_000);
    let status = await look();
    while (await credentials.supply(status.paused)) status = await look();
    this.print(status, describeStatus(status));
  }
}
