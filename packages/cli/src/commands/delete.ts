import { type ClusterSummary, problemOf, refusal } from "@quorate/sdk";
import { nameArg, operationFlags } from "../flags.ts";
import { OperationCommand } from "../operation/command.ts";
import { canAsk, confirm, plural, tell } from "../render/terminal.ts";

async function askToDelete({ name, servers, agents }: ClusterSummary): Promise<void> {
  const loss = `${plural(servers + agents, "machine")} and all their data`;
  if (!canAsk())
    throw refusal(
      "needs-confirmation",
      `Deleting ${name} destroys ${loss}`,
      `To go ahead, run \`quorate delete ${name} --yes\`.`,
    );
  if (!(await confirm(`Delete ${name}, with ${loss}?`))) throw refusal("needs-confirmation", `${name} was not deleted`);
}

export class Delete extends OperationCommand {
  static override summary = "Remove a cluster: its machines, their data, its keys and its kubeconfig entries.";
  static override description = "It cancels a running operation, and succeeds if there is no such cluster.";
  static override examples = [
    "quorate delete demo",
    { description: "In a script:", command: "quorate delete demo --yes" },
  ];
  static override args = { name: nameArg };
  static override flags = operationFlags;

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Delete);
    const client = await this.daemon();
    const cluster = await this.summaryOf(args.name);
    const request = { name: args.name, timeoutMs: flags.timeout };
    // Asked without confirmation first, so that nobody is prompted only to be refused.
    const { operation } = await client.request("cluster.delete", request).catch(async (error: unknown) => {
      if (!cluster || problemOf(error).code !== "needs-confirmation") throw error;
      if (!flags.yes) await askToDelete(cluster);
      return client.request("cluster.delete", { ...request, confirm: cluster.id });
    });

    const { Merges } = await import("../kubeconfig/merges.ts");
    await new Merges(this.home, args.name).remove(cluster?.id).catch((error: unknown) => {
      tell(
        `Warning: the kubeconfig entries are still there. ${problemOf(error).message}\n  Mend that, and run \`quorate delete ${args.name}\` again.`,
      );
    });
    if (operation) return this.follow(operation, flags);
    this.print({ operation }, cluster ? `${args.name} is deleted.` : `There is no cluster named ${args.name}.`);
  }
}
