import { Flags } from "@oclif/core";
import { Merges } from "@quorate/sdk/kubeconfig";
import { QuorateCommand } from "../command.ts";
import { contextFlag, durationFlag, nameArg, repeatedFlag } from "../flags.ts";

const DEFAULT_TTL_MS = 8 * 3_600_000;

export class Kubeconfig extends QuorateCommand {
  static override summary = "Print or merge a cluster's administrator kubeconfig, or print one for another user.";
  static override examples = [
    "quorate kubeconfig demo --merge",
    "(umask 077; quorate kubeconfig demo > demo.kubeconfig)",
    {
      description: "A credential for an hour, with the rights that RBAC gives that user and group:",
      command: "quorate kubeconfig prod --user deployer --group ci --ttl 1h",
    },
  ];
  static override args = { name: nameArg };
  static override flags = {
    merge: Flags.boolean({
      summary: "Add it to the file in KUBECONFIG, or else to ~/.kube/config.",
      exclusive: ["user"],
    }),
    user: Flags.string({ summary: "Issue a new credential with this name.", helpValue: "USER" }),
    group: repeatedFlag({
      summary: "A group for that user. Repeat it for each.",
      helpValue: "GROUP",
      dependsOn: ["user"],
    }),
    ttl: durationFlag({ summary: "How long the credential is valid. The default is 8h.", dependsOn: ["user"] }),
    ...contextFlag,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Kubeconfig);
    const { user, group: groups, ttl: ttlMs = DEFAULT_TTL_MS } = flags;
    const credential = user === undefined ? undefined : { user, groups, ttlMs };
    const reply = await (await this.credentials(args.name)).using(() =>
      this.request("cluster.kubeconfig", { name: args.name, credential }),
    );
    const { context, kubeconfig } = reply;
    if (!flags.merge) return this.print(reply, kubeconfig);
    const current = !flags["no-switch-context"];
    const path = await new Merges(this.home, args.name).add(kubeconfig, current);
    this.print(
      { context, path, current },
      `The context ${context} is in ${path}${current ? ", and is the current one" : ""}.`,
    );
  }
}
