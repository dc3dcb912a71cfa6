import { formatBytes } from "@quorate/sdk/light";
import { QuorateCommand } from "../../command.ts";
import { nameArg, requiredArg, snapshotIdArg } from "../../flags.ts";
import { destination } from "../../snapshot/destination.ts";

export class SnapshotDownload extends QuorateCommand {
  static override summary = "Verify one of the daemon's snapshots, and copy it to this machine.";
  static override examples = ["quorate snapshot download demo 20260105T030000Z-schedule-5e1f /mnt/backups/"];
  static override args = {
    name: nameArg,
    id: snapshotIdArg,
    file: requiredArg("The file to write, or a folder for it."),
  };

  async run(): Promise<void> {
    const { name, id, file } = (await this.parse(SnapshotDownload)).args;
    const output = (await destination(file))(id);
    const snapshot = await (await this.daemon()).downloadSnapshot(name, id, output);
    this.print({ snapshot, output }, `Copied ${id} (${formatBytes(snapshot.bytes)}) to ${output}`);
  }
}
