import { Flags } from "@oclif/core";
import { driverDefaults } from "../drivers.ts";
import { Draft } from "../file/draft.ts";
import { fileFlag, mergeFlags, plannedFlags } from "../flags.ts";
import { PlannedCommand } from "../operation/planned.ts";

export class Adopt extends PlannedCommand {
  static override summary = "Take over a running cluster: one built by hand with kubeadm, or one whose record is lost.";
  static override description =
    "It reports how the cluster differs from the file, and changes nothing on the nodes outside /etc/quorate. A later `quorate apply` applies those differences.";
  static override examples = [
    { description: "See what it finds:", command: "quorate adopt -f cluster.yaml --dry-run" },
    "quorate adopt -f cluster.yaml",
  ];
  static override flags = {
    file: fileFlag({ required: true }),
    id: Flags.string({ summary: "The cluster's id, if its driver cannot find the cluster by name.", helpValue: "ID" }),
    ...mergeFlags,
    ...plannedFlags,
  };

  async run(): Promise<void> {
    const { flags } = await this.parse(Adopt);
    const draft = await Draft.read(flags.file);
    const spec = await draft.check("any");
    const defaults = await driverDefaults(spec.driver?.name);
    await this.runPlanned("adopt", spec.name, { name: spec.name, spec, defaults, id: flags.id }, flags);
  }
}
