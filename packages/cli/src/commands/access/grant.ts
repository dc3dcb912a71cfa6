import { Flags } from "@oclif/core";
import { ACCESS_ROLES } from "@quorate/sdk/internal";
import { QuorateCommand } from "../../command.ts";
import { durationFlag, requiredArg, requiredNameArg } from "../../flags.ts";
import { joined, tell, toTheSecond } from "../../render/terminal.ts";

export class AccessGrant extends QuorateCommand {
  static override summary =
    "Print a kubeconfig that gives a person a role in a cluster, until it expires or is revoked.";
  static override description =
    "The roles are Kubernetes' `view`, `edit` and `cluster-admin`, in every namespace. A grant ends that person's grants of other roles.";
  static override examples = [
    "(umask 077; quorate access grant prod alice --role view > alice.kubeconfig)",
    "quorate access grant prod bob@example.com --role edit --ttl 8h --server https://k8s.example.com:6443",
  ];
  static override args = { name: requiredNameArg, user: requiredArg("The person's name, or email address.") };
  static override flags = {
    role: Flags.option({ options: ACCESS_ROLES, summary: "What the person may do.", required: true })(),
    ttl: durationFlag({ summary: "How long the kubeconfig works. The default is 30d." }),
    server: Flags.string({
      summary: "The API's URL from that person's machine. The default is the cluster's endpoint.",
      helpValue: "URL",
    }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(AccessGrant);
    const request = { ...args, role: flags.role, ttlMs: flags.ttl, server: flags.server };
    const reply = await (await this.credentials(args.name)).using(() => this.request("access.grant", request));
    const { grant, replaced, server, notes } = reply;
    this.print(reply, reply.kubeconfig);
    tell(
      joined(
        "\n",
        `${grant.user} has the role ${grant.role} in ${args.name}, at ${server}, until ${toTheSecond(grant.expiresAt)}.`,
        replaced[0] && `Their kubeconfig with the role ${replaced[0].role} no longer works.`,
        ...notes.map((note) => `Note: ${note}`),
      ),
    );
  }
}
