import { driverDefaults } from "../../drivers.ts";
import { newHostsIn } from "../../file/draft.ts";
import { identityFlag, lossFlags, mergeFlags, plannedFlags, requiredArg, requiredNameArg } from "../../flags.ts";
import { PlannedCommand } from "../../operation/planned.ts";
import { bucketFlags } from "../../snapshot/bucket.ts";
import { resolveSnapshot } from "../../snapshot/resolve.ts";

export class SnapshotRestore extends PlannedCommand {
  static override summary = "Restore a cluster from a snapshot, on the machines that are left and on new ones.";
  static override description =
    "The snapshot has the cluster's spec and keys, so this also works on a daemon that has no record of the cluster.";
  static override examples = [
    "quorate snapshot restore demo demo.tar",
    {
      description: "From a bucket, with its endpoint and access key in AWS's variables:",
      command: "quorate snapshot restore prod s3://backups/prod/CLUSTER_ID/ID.tar --identity key.txt",
    },
    {
      description: "Onto other hosts:",
      command: "quorate snapshot restore prod prod.tar -f new-hosts.yaml --lost cp1,cp2,cp3",
    },
  ];
  static override args = {
    name: requiredNameArg,
    snapshot: requiredArg("A snapshot's file, its s3://BUCKET/KEY, or its id from `snapshot list`."),
  };
  static override flags = { ...lossFlags, ...identityFlag, ...bucketFlags, ...mergeFlags, ...plannedFlags };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(SnapshotRestore);
    const { name } = args;
    const spec = await newHostsIn(flags.file, name);
    const snapshot = await resolveSnapshot(await this.daemon(), name, args.snapshot, flags, spec);
    // A broken Docker context is ignored, since the snapshot's cluster may use another driver.
    const defaults = await driverDefaults(spec?.driver?.name).catch(() => undefined);
    await this.runPlanned("restore", name, { name, snapshot, spec, lost: flags.lost, defaults }, flags);
  }
}
