import { QuorateCommand } from "../../command.ts";
import { requiredArg, requiredNameArg, SNAPSHOT_ID, yesFlag } from "../../flags.ts";
import { confirming } from "../../operation/confirm.ts";

export class SnapshotRemove extends QuorateCommand {
  static override summary = "Remove one of the daemon's snapshots.";
  static override examples = ["quorate snapshot remove demo 20260105T030000Z-request-5e1f --yes"];
  static override args = { name: requiredNameArg, id: requiredArg(SNAPSHOT_ID) };
  static override flags = yesFlag;

  async run(): Promise<void> {
    const { args, flags } = await this.parse(SnapshotRemove);
    const remove = (confirm?: string) => this.request("snapshot.remove", { ...args, confirm });
    await confirming(remove, async () => args.id, flags.yes);
    this.print({ removed: args.id }, `${args.id} is removed.`);
  }
}
