import { formatBytes, problemOf, refusal } from "@quorate/sdk/internal";
import { QuorateCommand } from "../../command.ts";
import { nameArg, optionalArg, SNAPSHOT_ID } from "../../flags.ts";
import { destination } from "../../snapshot/destination.ts";
import { encryptionFlags, encryptionIn, noteIfEncrypted, passphraseForCopy } from "../../snapshot/encryption.ts";

export class SnapshotDownload extends QuorateCommand {
  static override summary = "Verify one of the daemon's snapshots, and copy it to this machine.";
  static override description =
    "One that the daemon stores in clear is encrypted on the way, unless you add --plain. One that is encrypted is copied as it is.";
  static override usage = "snapshot download [NAME] ID FILE";
  static override examples = ["quorate snapshot download demo 20260105T030000Z-schedule-5e1f /mnt/backups/"];
  static override args = {
    name: nameArg,
    id: optionalArg(SNAPSHOT_ID),
    file: optionalArg("The file to write, or a folder for it."),
  };
  static override flags = encryptionFlags;

  async run(): Promise<void> {
    const { args, flags } = await this.parse(SnapshotDownload);
    if (args.id === undefined)
      throw refusal("usage", "Name a snapshot, and a file for it", "`quorate snapshot list` has their ids.");
    const [name, id, file] =
      args.file === undefined ? [await this.onlyCluster(), args.name, args.id] : [args.name, args.id, args.file];
    const output = (await destination(file))(id);
    const [asked, client] = [await encryptionIn(flags), await this.daemon()];
    const snapshot = await client.downloadSnapshot(name, id, output, asked).catch(async (error: unknown) => {
      if (problemOf(error).code !== "needs-encryption") throw error;
      return client.downloadSnapshot(name, id, output, await passphraseForCopy(name));
    });
    noteIfEncrypted(asked, snapshot.encryption);
    this.print({ snapshot, output }, `Copied ${id} (${formatBytes(snapshot.bytes)}) to ${output}`);
  }
}
