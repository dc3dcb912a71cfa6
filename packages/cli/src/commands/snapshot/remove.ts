import { problemOf } from "@quorate/sdk/internal";
import { QuorateCommand } from "../../command.ts";
import { requiredArg, requiredNameArg, SNAPSHOT_ID, yesFlag } from "../../flags.ts";
import { agreeTo } from "../../render/terminal.ts";

export class SnapshotRemove extends QuorateCommand {
  static override summary = "Remove one of the daemon's snapshots.";
  static override examples = ["quorate snapshot remove demo 20260105T030000Z-request-5e1f --yes"];
  static override args = { name: requiredNameArg, id: requiredArg(SNAPSHOT_ID) };
  static override flags = yesFlag;

  async run(): Promise<void> {
    const { args, flags } = await this.parse(SnapshotRemove);
    const client = await this.daemon();
    // Try unconfirmed first, so that the user is not prompted for a request that would be refused anyway.
    await client.request("snapshot.remove", args).catch(async (error: unknown) => {
      const { code, message } = problemOf(error);
      if (code !== "needs-confirmation") throw error;
      if (!flags.yes) await agreeTo(message);
      await client.request("snapshot.remove", { ...args, confirm: args.id });
    });
    this.print({ removed: args.id }, `${args.id} is removed.`);
  }
}
