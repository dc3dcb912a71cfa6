import { resolve } from "node:path";
import { Flags } from "@oclif/core";
import { nameArg, plannedFlags } from "../flags.ts";
import { PlannedCommand } from "../operation/planned.ts";

export class Upgrade extends PlannedCommand {
  static override summary = "Upgrade Kubernetes: a snapshot, the servers one at a time, and then the agents.";
  static override description =
    "It upgrades a healthy cluster by one minor version at a time. After a failure, run the same command to resume.";
  static override examples = [
    "quorate upgrade demo --kubernetes-version v1.34.3",
    {
      description: "With no internet, and three agents at a time:",
      command: "quorate upgrade prod --kubernetes-version v1.34.3 --bundle v1.34.3.tar --max-unavailable 3",
    },
  ];
  static override args = { name: nameArg };
  static override flags = {
    "kubernetes-version": Flags.string({ summary: "Such as v1.34.3.", helpValue: "VERSION", required: true }),
    bundle: Flags.string({ summary: "That version's bundle. The default is to download it.", helpValue: "PATH" }),
    "max-unavailable": Flags.string({
      summary: "How many agents to upgrade at a time. It is saved in the spec.",
      helpValue: "N",
    }),
    ...plannedFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Upgrade);
    const { "kubernetes-version": version, "max-unavailable": maxUnavailable } = flags;
    const bundle = flags.bundle && resolve(flags.bundle);
    await this.runPlanned("upgrade", args.name, { name: args.name, version, bundle, maxUnavailable }, flags);
  }
}
