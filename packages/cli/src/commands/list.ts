import { QuorateCommand } from "../command.ts";
import { describeList } from "../render/status.ts";
import { tell } from "../render/terminal.ts";

export class List extends QuorateCommand {
  static override summary = "List the clusters, with their last known state. `status` checks a cluster now.";
  static override examples = ["quorate list", "quorate list --json"];

  async run(): Promise<void> {
    await this.parse(List);
    const reply = await this.listClusters();
    for (const { message, hint } of reply.unreadable) tell(`Warning: ${message}. ${hint}`);
    if (reply.clusters.length === 0 && !this.json) tell("There are no clusters. Try: quorate create demo --servers 3");
    this.print(reply, reply.clusters.length === 0 ? "" : describeList(reply.clusters));
  }
}
