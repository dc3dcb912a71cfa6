import { formatBytes } from "@quorate/sdk/internal";
import { QuorateCommand } from "../../command.ts";
import { optionalArg } from "../../flags.ts";
import { fittedTable } from "../../render/table.ts";
import { tell } from "../../render/terminal.ts";

export class SnapshotList extends QuorateCommand {
  static override summary = "List the daemon's snapshots, newest first, including those of deleted clusters.";
  static override examples = ["quorate snapshot list", "quorate snapshot list demo --json"];
  static override args = { name: optionalArg("The cluster's name. The default is every cluster.") };

  async run(): Promise<void> {
    const { name } = (await this.parse(SnapshotList)).args;
    const reply = await this.request("snapshot.list", { name });
    for (const { message, hint } of reply.unreadable) tell(`Warning: ${message}. ${hint}`);
    const rows = reply.snapshots.map(({ cluster, id, takenAt, reason, uploaded, revision, bytes, encryption }) => [
      cluster,
      id,
      takenAt.replace(/\.\d+/, ""),
      uploaded ? "uploaded" : reason,
      String(revision),
      formatBytes(bytes),
      encryption.join(", ") || "-",
    ]);
    if (rows.length === 0 && !this.json)
      tell(`There are no snapshots${name ? ` of ${name}` : ""}. Try: quorate snapshot save ${name ?? "NAME"}`);
    const heading = ["CLUSTER", "ID", "TAKEN", "REASON", "REVISION", "SIZE", "ENCRYPTION"];
    this.print(reply, rows.length === 0 ? "" : fittedTable([heading, ...rows]));
  }
}
