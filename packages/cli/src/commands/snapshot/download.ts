import { formatBytes, refusal } from "@quorate/sdk/internal";
import { QuorateCommand } from "../../command.ts";
import { nameArg, optionalArg, SNAPSHOT_ID } from "../../flags.ts";
import { destination } from "../../snapshot/destination.ts";

export class SnapshotDownload extends QuorateCommand {
  static override summary = "Verify one of the daemon's snapshots, and copy it to this machine.";
  static override usage = "snapshot download [NAME] ID FILE";
  static override examples = ["quorate snapshot download demo 20260105T030000Z-schedule-5e1f /mnt/backups/"];
  static override args = {
    name: nameArg,
    id: optionalArg(SNAPSHOT_ID),
    file: optionalArg("The file to write, or a folder for it."),
  };

  async run(): Promise<void> {
    const { args } = await this.parse(SnapshotDownload);
    if (args.id === undefined)
      throw refusal("usage", "Name a snapshot, and a file for it", "`quorate snapshot list` has their ids.");
    const [name, id, file] =
      args.file === undefined ? [await this.onlyCluster(), args.name, args.id] : [args.name, args.id, args.file];
    const output = (await destination(file))(id);
    const snapshot = await (await this.daemon()).downloadSnapshot(name, id, output);
    this.print({ snapshot, output }, `Copied ${id} (${formatBytes(snapshot.bytes)}) to ${output}`);
  }
}
