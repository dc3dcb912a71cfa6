import { Flags } from "@oclif/core";
import { newHostsIn } from "../file/draft.ts";
import { identityFlag, lossFlags, plannedFlags, requiredNameArg } from "../flags.ts";
import { PlannedCommand } from "../operation/planned.ts";
import { tell } from "../render/terminal.ts";
import { bucketFlags } from "../snapshot/bucket.ts";
import { resolveSnapshot } from "../snapshot/resolve.ts";

export class Recover extends PlannedCommand {
  static override summary = "Bring back a cluster that has lost quorum, and grow it to its full size.";
  static override description =
    "It starts from the surviving server with the newest data, or else from the newest snapshot, and says what may be lost. It refuses while etcd has a leader.";
  static override examples = [
    "quorate recover demo",
    {
      description: "Two hosts do not answer, and you have made sure that they are off:",
      command: "quorate recover prod --lost cp2 --lost cp3",
    },
  ];
  static override args = { name: requiredNameArg };
  static override flags = {
    ...lossFlags,
    snapshot: Flags.string({
      summary: "Start from this snapshot: a file, s3://BUCKET/KEY, or an id from `snapshot list`.",
      helpValue: "SNAPSHOT",
    }),
    ...identityFlag,
    ...bucketFlags,
    ...plannedFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Recover);
    const spec = await newHostsIn(flags.file, args.name);
    const snapshot =
      flags.snapshot && (await resolveSnapshot(await this.daemon(), args.name, flags.snapshot, flags, spec));
    tell("Checking which machines answer. One that is down takes a while.");
    await this.runPlanned("recover", args.name, { name: args.name, lost: flags.lost, snapshot, spec }, flags);
  }
}
