import { Flags } from "@oclif/core";
import { QuorateCommand } from "../command.ts";
import { contextFlag, nameArg } from "../flags.ts";

export class Kubeconfig extends QuorateCommand {
  static override summary = "Print a cluster's administrator kubeconfig, or merge it into yours.";
  static override examples = [
    "quorate kubeconfig demo --merge",
    "(umask 077; quorate kubeconfig demo > demo.kubeconfig)",
  ];
  static override args = { name: nameArg };
  static override flags = {
    merge: Flags.boolean({ summary: "Add it to the file in KUBECONFIG, or else to ~/.kube/config." }),
    ...contextFlag,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Kubeconfig);
    const { context, kubeconfig } = await (await this.daemon()).request("cluster.kubeconfig", args);
    if (!flags.merge) return this.print({ context, kubeconfig }, kubeconfig);
    const { Merges } = await import("../kubeconfig/merges.ts");
    const current = !flags["no-switch-context"];
    const path = await new Merges(this.home, args.name).add(kubeconfig, current);
    this.print(
      { context, path, current },
      `The context ${context} is in ${path}${current ? ", and is the current one" : ""}.`,
    );
  }
}
