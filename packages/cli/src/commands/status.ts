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
    let status = await client.request("cluster.status", args);
    while (await credentials.supply(status.paused)) status = await client.request("cluster.status", args);
    this.print(status, describeStatus(status));
  }
}
