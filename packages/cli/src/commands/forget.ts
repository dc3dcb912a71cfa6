import { Merges } from "@quorate/sdk/kubeconfig";
import { QuorateCommand } from "../command.ts";
import { requiredNameArg, yesFlag } from "../flags.ts";
import { confirming } from "../operation/confirm.ts";

export class Forget extends QuorateCommand {
  static override summary = "Stop managing a cluster, and leave it running.";
  static override description =
    "It removes the daemon's record, and the ownership markers on the hosts. Your kubeconfig keeps its entries, but stops working if the daemon forwarded the API's port: use /etc/kubernetes/admin.conf from a server then.";
  static override examples = ["quorate forget demo"];
  static override args = { name: requiredNameArg };
  static override flags = yesFlag;

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Forget);
    const { name } = args;
    const forget = (confirm?: string) => this.request("cluster.forget", { name, confirm });
    const ask = async (confirm?: string) =>
      confirm ? (await this.credentials(name)).using(() => forget(confirm)) : forget();
    const reply = await confirming(ask, async () => (await this.summaryOf(name))?.id, flags.yes);
    if (!reply.forgotten) return this.print(reply, `There is no cluster named ${name}.`);
    await new Merges(this.home, name).forget();
    const claimed =
      reply.stillClaimed.length > 0
        ? ` These hosts did not answer, and keep their ownership markers: ${reply.stillClaimed.join(", ")}.`
        : "";
    this.print(reply, `${name} is forgotten, and its machines are as they were.${claimed}`);
  }
}
