import { resolve } from "node:path";
import { formatBytes, type ReplyOf, refusal, SNAPSHOT_WITHIN_MS, type Snapshot } from "@quorate/sdk/internal";
import { QuorateCommand } from "../../command.ts";
import { Draft } from "../../file/draft.ts";
import { fileFlag, optionalArg } from "../../flags.ts";
import { fittedTable } from "../../render/table.ts";
import { table, tell, toTheSecond } from "../../render/terminal.ts";
import { type BucketFlags, bucketFlags, bucketOf, isBucketUrl } from "../../snapshot/bucket.ts";

const HEADING = ["TAKEN", "REASON", "REVISION", "SIZE", "ENCRYPTION"];

const cellsOf = ({ takenAt, reason, uploaded, revision, bytes, encryption }: Snapshot): string[] => [
  toTheSecond(takenAt),
  uploaded ? "uploaded" : reason,
  String(revision),
  formatBytes(bytes),
  encryption.join(", ") || "-",
];

/** No cluster's name has a "/" or begins with a dot. */
const isLocation = (text: string): boolean => /^\.|\//.test(text);

export class SnapshotList extends QuorateCommand {
  static override summary = "List the daemon's snapshots, or those in a bucket or a folder, newest first.";
  static override description =
    "The daemon's include those of deleted clusters. To list a bucket or a folder, it needs no record of a cluster.";
  static override usage = "snapshot list [NAME|s3://BUCKET/PREFIX|FOLDER]";
  static override examples = [
    "quorate snapshot list",
    "quorate snapshot list demo --json",
    "quorate snapshot list s3://backups/prod --s3-endpoint https://s3.example.com --credentials-file s3.env",
    "quorate snapshot list /mnt/backups",
  ];
  static override args = {
    name: optionalArg(
      "A cluster's name, a bucket's URL, or a folder's path with a / in it. The default is every cluster.",
    ),
  };
  static override flags = {
    file: fileFlag({ summary: "A cluster file that says how to reach the bucket." }),
    ...bucketFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(SnapshotList);
    const { name } = args;
    const { json: _json, ...settings } = flags;
    const location = name !== undefined && isLocation(name) ? name : undefined;
    if (Object.keys(settings).length > 0 && !isBucketUrl(location ?? ""))
      throw refusal("usage", `--${Object.keys(settings)[0]} is for a bucket`, "Name it as s3://BUCKET/PREFIX.");
    const reply = await (location ? this.listAt(location, flags) : this.request("snapshot.list", { name }));
    const { snapshots, unreadable } = reply;
    for (const { message, hint } of unreadable) tell(`Warning: ${message}. ${hint}`);
    if (snapshots.length === 0) {
      const where = location
        ? ` in ${location}.`
        : `${name ? ` of ${name}` : ""}. Try: quorate snapshot save ${name ?? "NAME"}`;
      if (!this.json) tell(`There are no snapshots${where}`);
      return this.print(reply, "");
    }
    // A location is never wrapped, since it is there to be pasted into `snapshot restore`.
    const text = location
      ? table([
          ["CLUSTER", ...HEADING, "LOCATION"],
          ...snapshots.map((each) => [each.cluster, ...cellsOf(each), each.path]),
        ])
      : fittedTable([
          ["CLUSTER", "ID", ...HEADING],
          ...snapshots.map((each) => [each.cluster, each.id, ...cellsOf(each)]),
        ]);
    this.print(reply, text);
  }

  private async listAt(location: string, flags: BucketFlags & { file?: string }): Promise<ReplyOf<"backup.list">> {
    if (!isBucketUrl(location)) return this.request("backup.list", { from: resolve(location) }, SNAPSHOT_WITHIN_MS);
    const spec = flags.file === undefined ? undefined : await (await Draft.read(flags.file)).check("any");
    const { from, key, secrets } = await bucketOf(await this.daemon(), location, flags, spec);
    return this.request("backup.list", { from: { ...from, prefix: key }, secrets }, SNAPSHOT_WITHIN_MS);
  }
}
