import { resolve } from "node:path";
import { Flags } from "@oclif/core";
import { nameArg, plannedFlags, REPEATED } from "../flags.ts";
import { PlannedCommand } from "../operation/planned.ts";

export class Upgrade extends PlannedCommand {
  static override summary = "Upgrade Kubernetes: a snapshot, the servers one at a time, and then the agents.";
  static override description =
    "It takes a healthy cluster through each minor version in turn, with etcd and containerd. After a failure, run the same command to resume.";
  static override examples = [
    "quorate upgrade demo --kubernetes-version v1.36",
    {
      description: "With no internet, and three agents at a time:",
      command: "quorate upgrade prod --kubernetes-version v1.36.8 --bundle ./bundles --max-unavailable 3",
    },
  ];
  static override args = { name: nameArg };
  static override flags = {
    "kubernetes-version": Flags.string({ summary: "Such as v1.36 or v1.36.8.", helpValue: "VERSION", required: true }),
    bundle: Flags.string({
      summary: "A bundle, or a folder of them. Those beside a bundle are found too, and any other is downloaded.",
      helpValue: "PATH",
      ...REPEATED,
    }),
    "max-unavailable": Flags.string({
      summary: "How many agents to upgrade at a time. It is saved in the spec.",
      helpValue: "N",
    }),
    ...plannedFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Upgrade);
    const { "kubernetes-version": version, "max-unavailable": maxUnavailable } = flags;
    const bundle = flags.bundle?.map((path) => resolve(path));
    await this.runPlanned("upgrade", args.name, { name: args.name, version, bundle, maxUnavailable }, flags);
  }
}
