import { nameArg, noSnapshotFlag, plannedFlags, repeatedFlag } from "../flags.ts";
import { PlannedCommand } from "../operation/planned.ts";

export class Repair extends PlannedCommand {
  static override summary = "Start stopped nodes, replace dead or wiped ones, and clear a full etcd database's alarm.";
  static override description =
    "It restarts a failing node's services first, and asks before it replaces one. It needs quorum, and refuses any step that would lose quorum. Without quorum, use `quorate recover`.";
  static override examples = [
    { description: "See what is wrong, and what it would take:", command: "quorate repair demo --dry-run" },
    "quorate repair demo",
    { description: "Replace a node that seems healthy:", command: "quorate repair demo --replace server-2" },
  ];
  static override args = { name: nameArg };
  static override flags = {
    replace: repeatedFlag({ summary: "Replace this node, even if it is healthy.", helpValue: "NODE" }),
    "remove-member": repeatedFlag({
      summary: "Remove an etcd member that Quorate did not add, by the id that `status` shows.",
      helpValue: "ID",
    }),
    ...noSnapshotFlag,
    ...plannedFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Repair);
    const request = { name: args.name, replace: flags.replace, removeMembers: flags["remove-member"] };
    await this.runPlanned("repair", args.name, request, flags);
  }
}
